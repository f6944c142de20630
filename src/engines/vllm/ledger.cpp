#include "engines/vllm/ledger.h"

#include <algorithm>
#include <cmath>

#include "engines/engine.h"
#include "engines/torch/process_memory.h"
#include "engines/vllm/profile.h"

namespace kvplan {
namespace {

// Errors add in quadrature, with an allowance for those that go together.
class Doubt {
 public:
  void add(const Estimate& estimate) {
    under_ = std::hypot(under_, static_cast<double>(estimate.under_bytes));
    over_ = std::hypot(over_, static_cast<double>(estimate.over_bytes));
  }
  Bytes under_bytes() const { return rounded(kAllowance * under_); }
  Bytes over_bytes() const { return rounded(kAllowance * over_); }

 private:
  static constexpr double kAllowance = 1.3;
  double under_ = 0;
  double over_ = 0;
};

std::optional<std::string_view> unlogged_feature(const Query& query, const VllmSettings& settings) {
  if (query.gpu.amd) return "AMD GPUs";
  if (settings.parallel.expert_replicas > 1) return "experts shared between replicas";
  if (settings.draft_tokens > 0) return "speculative decoding";
  if (settings.lora_slots > 0) return "LoRA";
  if (settings.offloaded_bytes > 0) return "offloaded weights";
  if (!settings.kernel_choices.empty()) return settings.kernel_choices.front();
  if (has_side_caches(*query.model)) return "sparse attention";
  if (is_datacenter_blackwell(query.gpu)) return "data-centre Blackwell GPUs";
  return std::nullopt;
}

}  // namespace

Estimate vllm_context_memory(const Gpu& gpu, const Parallel& parallel) {
  const Count ranks = times(parallel.tp, parallel.pp, parallel.expert_replicas);
  return give_or_take(plus(gpu_context_bytes(gpu), communicator_bytes(gpu, ranks)), 0.4);
}

Ledger vllm_ledger(const Query& query, const VllmSettings& settings, const Shard& shard,
                   Bytes block_bytes) {
  Ledger ledger;
  Doubt doubt;
  const VllmProfile profile = vllm_profile(query, settings, shard);
  ledger.total_bytes = query.gpu.memory_bytes;
  ledger.weights_bytes = profile.weights.bytes;
  doubt.add(profile.weights);
  const auto charge = [&](std::string label, const Estimate& estimate) {
    if (estimate.bytes > 0) ledger.overhead.push_back({std::move(label), estimate.bytes});
    doubt.add(estimate);
  };
  charge("activations", profile.activations);
  charge("CUDA graphs", profile.graphs);
  charge("collectives", profile.collectives);
  charge("runtime", profile.runtime);
  doubt.add({0, 0, profile.pinned_bytes});
  if (unlogged_feature(query, settings)) {
    const Bytes overhead = ledger.overhead_bytes();
    doubt.add({0, overhead / 3, plus(overhead / 2, kGiB)});
  }

  const Bytes total = query.gpu.memory_bytes.value_or(0);
  Bytes budget = rounded(std::ceil(static_cast<double>(total) * settings.utilization));
  ledger.outside_label = fmt::format("outside vLLM's {:.4g}%", 100 * settings.utilization);
  if (settings.extensible) {
    const Estimate context = vllm_context_memory(query.gpu, settings.parallel);
    const auto margin_for = [&](Bytes peak) {
      return std::max((query.gpu.amd ? 2 : 1) * kGiB, scaled(peak, 0.75));
    };
    const Estimate& peak = profile.activations;
    const Bytes margin = margin_for(peak.bytes);
    if (const Bytes reachable = total - context.bytes - margin; reachable < budget) {
      budget = reachable;
      ledger.outside_label = "context, vLLM's margin";
      doubt.add(context);
      doubt.add({0, 0, margin_for(plus(peak.bytes, peak.over_bytes)) - margin});
    }
  }

  const auto fixed =
      settings.pool_blocks ? times(*settings.pool_blocks, block_bytes) : settings.pool_bytes;
  if (fixed && !query.kv_pool_bytes) {
    ledger.outside_label = "left free";
    ledger.pool_bytes = ledger.pool_low_bytes = ledger.pool_high_bytes = *fixed;
  } else {
    settle_pool(ledger, query, budget, doubt.over_bytes(), doubt.under_bytes());
  }
  return ledger;
}

std::optional<std::string> vllm_evidence_note(const Query& query, const VllmSettings& settings) {
  const auto feature = unlogged_feature(query, settings);
  if (!feature || query.calibration || settings.pool_bytes || settings.pool_blocks)
    return std::nullopt;
  return fmt::format(
      "No start-up log backs the overhead with {}, so the range is wide; `kvplan explain --save` "
      "narrows it.",
      *feature);
}

}  // namespace kvplan
