#include "engines/vllm_ledger.h"

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "engines/engine.h"
#include "engines/process_memory.h"

namespace kvplan {
namespace {

constexpr double kReservedPerAllocated = 1.2;
constexpr Bytes kWarmUpBytes = 200 * kMiB;  // kernels that only real requests load
constexpr Bytes kBlasWorkspaceBytes = 40 * kMiB;
constexpr Bytes kFlashInferWorkspaceBytes = 394 * kMiB;

bool has_indexer(const Shard& shard) {
  return std::ranges::any_of(shard.layers,
                             [](const Layer& layer) { return !layer.side_caches.empty(); });
}

// One GPU's overhead, term by term, as vLLM's start-up profile would measure it.
class VllmProfile {
 public:
  VllmProfile(const Query& query, const VllmSettings& settings, const Shard& shard)
      : rules_(*query.engine),
        gpu_(query.gpu),
        settings_(settings),
        model_(*settings.model),
        shard_(shard) {}

  // The largest of the profile's phases, which run one after another.
  Estimate activations() const {
    const Bytes encoder_cache = runs_encoder() ? times(stream_bytes(), settings_.batch_tokens) : 0;
    const Bytes decoder = plus(expert_workspace(), encoder_cache, kBlasWorkspaceBytes,
                               std::max(forward_bytes(), sampler_bytes()));
    const Estimate encoder = encoder_peak();
    Estimate peak =
        give_or_take(std::max(decoder, encoder.bytes), settings_.extensible ? 0.3 : 0.15);
    peak.under_bytes = std::max(
        peak.under_bytes, peak.bytes - std::max(decoder, encoder.bytes - encoder.under_bytes));
    peak.over_bytes = std::max(peak.over_bytes, encoder.bytes + encoder.over_bytes - peak.bytes);
    // After warm-up vLLM holds back what the allocator reserved, which is more than it handed out.
    if (settings_.extensible) peak.bytes = scaled(peak.bytes, kReservedPerAllocated);
    // Only a first start compiles; a restart that finds the result cached gets this back.
    if (const Bytes extra = compile_peak() - peak.bytes; extra > 0) {
      peak.bytes += extra;
      peak.under_bytes += extra;
    }
    return peak;
  }

  Estimate graphs() const {
    if (!settings_.graphs_charged) return {};
    const Tokens decode_tokens = times(settings_.max_sequences, plus(1, settings_.draft_tokens));
    const Tokens usual =
        gpu_.compute_capability.value_or(0) / 10 == 10 && settings_.runner_v2 ? 1024 : 512;
    const Tokens largest =
        std::min(settings_.batch_tokens,
                 settings_.largest_graph.value_or(std::min(times(2, decode_tokens), usual)));
    const Count piecewise = settings_.piecewise_graphs ? capture_sizes(largest) : 0;
    const Count full = settings_.full_graphs ? capture_sizes(std::min(largest, decode_tokens)) : 0;
    return graph_memory(shard_, piecewise + full);
  }

  Estimate collectives() const {
    return collective_memory(gpu_, settings_.parallel, rules_.count("nvswitch_mib") * kMiB);
  }

  // Loaded kernels, library workspaces and what the allocator cannot give back.
  Estimate runtime() const {
    Bytes bytes = parse_count(rules_.list("runtime_mib").at(has_nvswitch(gpu_) ? 1 : 0)) * kMiB;
    // Attention first runs when graphs are captured or the model warms up.
    const bool ran_attention = settings_.extensible || graphs().bytes > 0;
    if (settings_.flashinfer && ran_attention) bytes += kFlashInferWorkspaceBytes;
    // A sparse indexer gathers keys for 40 requests of the longest length.
    if (has_indexer(shard_)) bytes = plus(bytes, times(settings_.max_length, 40, 132));
    if (settings_.extensible) bytes += kWarmUpBytes;
    // The sampler counts every token of every sequence, in 32 bits.
    const bool counts =
        settings_.runner_v2 && shard_.last_stage && rules_.flag("penalties_charged");
    const Bytes penalties = counts ? times(settings_.max_sequences, model_.vocabulary, 4) : 0;
    return {plus(bytes, penalties), bytes / 2, plus(bytes / 2, 150 * kMiB)};
  }

 private:
  // 1, 2, 4, then steps of 8 up to 256 and of 16 beyond.
  static Count capture_sizes(Tokens largest) {
    return std::min<Count>(largest, 3) + std::min<Tokens>(largest, 256) / 8 +
           std::max<Tokens>(largest - 256, 0) / 16;
  }

  bool runs_encoder() const {
    return model_.outer.encoders > 0 && settings_.encoders_profiled && shard_.first_stage;
  }
  Bytes stream_bytes() const { return times(model_.hidden_size, settings_.element_bytes); }
  Bytes for_batch(Bytes bytes_per_token) const {
    return times(bytes_per_token, settings_.batch_tokens, settings_.element_bytes / 2);
  }
  Bytes expert_bytes() const {
    return for_batch(expert_bytes_per_token(model_, shard_, settings_.parallel));
  }
  // MXFP4 kernels on Hopper allocate for themselves, and free before sampling.
  bool keeps_expert_workspace() const {
    return rules_.flag("expert_workspace") &&
           !(model_.weight_format.name == "mxfp4" && has_nvswitch(gpu_));
  }
  Bytes expert_workspace() const { return keeps_expert_workspace() ? expert_bytes() : 0; }

  Bytes forward_bytes() const {
    const Tokens decompressed = std::min<Tokens>(
        std::max(times(8, settings_.max_length), times(64, settings_.max_sequences)), 64 * 1024);
    return plus(for_batch(forward_bytes_per_token(model_, shard_, settings_.parallel)),
                expert_bytes() - expert_workspace(),
                times(decompressed, decompressed_bytes_per_token(shard_)));
  }

  // Every rank of the last stage holds all the logits, in several copies.
  Bytes sampler_bytes() const {
    if (!shard_.last_stage) return 0;
    const Count rows = std::min(times(settings_.max_sequences, plus(1, settings_.draft_tokens)),
                                settings_.batch_tokens);
    const double logit_bytes =
        rules_.number(settings_.runner_v2 ? "logit_bytes_v2" : "logit_bytes");
    Bytes logits = scaled(times(rows, model_.vocabulary), logit_bytes);
    // Warm-up also asks for a prompt's log-probabilities, 1,024 tokens at a time.
    if (settings_.extensible)
      logits = std::max(logits, times(std::min<Tokens>(settings_.batch_tokens, 1024),
                                      model_.vocabulary, settings_.element_bytes));
    return plus(logits, times(stream_bytes(), plus(settings_.batch_tokens, rows)));
  }

  // The profile encodes the largest image allowed: about 65,536 patches at native resolution.
  Estimate encoder_peak() const {
    if (!runs_encoder()) return {};
    const bool native = std::ranges::any_of(
        rules_.list("native_resolution_encoders"),
        [&](const std::string& prefix) { return model_.family.starts_with(prefix); });
    return give_or_take((native ? 1740 : 600) * kMiB, 0.5);
  }

  // Tuning the embedding's kernel times it on a copy of the table. Multimodal models look tokens up
  // outside the compiled graph.
  Bytes compile_peak() const {
    if (!rules_.flag("compile_peak") || !settings_.compiled || !shard_.first_stage ||
        model_.outer.encoders > 0)
      return 0;
    return plus(times(ceil_div(model_.vocabulary, settings_.parallel.tp), stream_bytes()),
                kBlasWorkspaceBytes);
  }

  const EngineRules& rules_;
  const Gpu& gpu_;
  const VllmSettings& settings_;
  const Model& model_;
  const Shard& shard_;
};

Bytes rotary_table_bytes(const VllmSettings& settings, const Shard& shard) {
  Count width = 0;
  for (const Layer& layer : shard.layers)
    if (const auto& heads = layer.attention)
      width = std::max(width, heads->latent ? heads->latent->rope_dim : heads->key_dim);
  return times(settings.model->max_context.value_or(0), width, settings.element_bytes);
}

Estimate loaded_weights(const VllmSettings& settings, const Shard& shard) {
  const Model& model = *settings.model;
  if (model.weights_given) return give_or_take(shard.weights_bytes, 0.002);
  const bool quantized =
      std::min(model.weight_format.mlp_bits, model.weight_format.expert_bits) < 16;
  const Bytes bytes = plus(shard.weights_bytes, rotary_table_bytes(settings, shard),
                           repacking_bytes(model, shard, settings.parallel));
  return {bytes, scaled(bytes, quantized ? 0.01 : 0.003), scaled(bytes, quantized ? 0.02 : 0.008)};
}

// Independent errors add in quadrature.
class Doubt {
 public:
  void add(const Estimate& estimate) {
    under_ = std::hypot(under_, static_cast<double>(estimate.under_bytes));
    over_ = std::hypot(over_, static_cast<double>(estimate.over_bytes));
  }
  Bytes under_bytes() const { return rounded(under_); }
  Bytes over_bytes() const { return rounded(over_); }

 private:
  double under_ = 0;
  double over_ = 0;
};

std::optional<std::string_view> unlogged_feature(const Query& query, const VllmSettings& settings) {
  if (query.gpu.amd) return "AMD GPUs";
  if (settings.parallel.expert_replicas > 1) return "experts shared between replicas";
  if (settings.draft_tokens > 0) return "speculative decoding";
  if (std::ranges::any_of(query.model->layers,
                          [](const Layer& layer) { return !layer.side_caches.empty(); }))
    return "sparse attention";
  if (query.gpu.compute_capability.value_or(0) / 10 == 10) return "data-centre Blackwell GPUs";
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
  const Estimate weights = loaded_weights(settings, shard);
  ledger.total_bytes = query.gpu.memory_bytes;
  ledger.weights_bytes = weights.bytes;
  doubt.add(weights);
  const auto charge = [&](std::string label, const Estimate& estimate) {
    if (estimate.bytes > 0) ledger.overhead.push_back({std::move(label), estimate.bytes});
    doubt.add(estimate);
  };
  const VllmProfile profile(query, settings, shard);
  const Estimate activations = profile.activations();
  charge("activations", activations);
  charge("CUDA graphs", profile.graphs());
  charge("collectives", profile.collectives());
  charge("runtime", profile.runtime());
  if (unlogged_feature(query, settings)) {
    const Bytes overhead = ledger.overhead_bytes();
    doubt.add({0, overhead / 3, plus(overhead / 2, kGiB)});
  }

  const Bytes total = query.gpu.memory_bytes.value_or(0);
  Bytes budget = rounded(std::ceil(static_cast<double>(total) * settings.utilization));
  ledger.outside_label = fmt::format("outside vLLM's {:.4g}%", 100 * settings.utilization);
  if (settings.extensible) {
    const Estimate context = vllm_context_memory(query.gpu, settings.parallel);
    const Bytes margin = std::max((query.gpu.amd ? 2 : 1) * kGiB,
                                  scaled(activations.bytes, 0.75 / kReservedPerAllocated));
    if (const Bytes reachable = total - context.bytes - margin; reachable < budget) {
      budget = reachable;
      ledger.outside_label = "context, vLLM's margin";
      doubt.add(context);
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
