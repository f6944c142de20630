#include "engines/vllm/profile.h"

#include <algorithm>

#include "engines/torch/process_memory.h"

namespace kvplan {
namespace {

constexpr Bytes kBlasWorkspaceBytes = 40 * kMiB;
constexpr Bytes kFlashInferWorkspaceBytes = 394 * kMiB;
constexpr Bytes kFlashInferPlanBytes = 8 * kMiB;
constexpr Bytes kWarmUpBytes = 100 * kMiB;  // kernels that only real requests load

// 1, 2, 4, then steps of 8 up to 256 and of 16 beyond.
Count capture_sizes(Tokens largest) {
  return std::min<Count>(largest, 3) + std::min<Tokens>(largest, 256) / 8 +
         std::max<Tokens>(largest - 256, 0) / 16;
}

class VllmProfiler {
 public:
  VllmProfiler(const Query& query, const VllmSettings& settings, const Shard& shard)
      : rules_(*query.engine),
        gpu_(query.gpu),
        settings_(settings),
        model_(*settings.model),
        shard_(shard),
        expert_bytes_(for_batch(expert_bytes_per_token(model_, shard, settings.parallel))) {}

  Estimate weights() const {
    if (model_.weights_given) return give_or_take(shard_.weights_bytes, 0.002);
    const Bytes bytes = plus(shard_.weights_bytes, rotary_table_bytes(),
                             allocator_padding_bytes(model_, shard_, settings_.parallel),
                             repacking_bytes(model_, shard_, settings_.parallel));
    const bool quantized =
        std::min(model_.weight_format.mlp_bits, model_.weight_format.expert_bits) < 16;
    return {bytes, scaled(bytes, quantized ? 0.01 : 0.003),
            scaled(bytes, quantized ? 0.02 : 0.008)};
  }

  // The largest of the phases, which run one after another.
  Estimate activations() const {
    const Bytes encoder_cache = runs_encoder() ? times(stream_bytes(), settings_.batch_tokens) : 0;
    const Estimate decoder =
        decoder_peak(plus(expert_workspace(), encoder_cache, kBlasWorkspaceBytes));
    // Only a first start compiles; a restart that finds the result cached gets that peak back.
    const Bytes compiling = compile_peak();
    const Estimate compiler{compiling, compiling, compiling / 10};
    return largest({decoder, encoder_peak(), compiler});
  }

  Estimate graphs() const {
    if (!settings_.graphs_charged) return {};
    const Count piecewise = settings_.piecewise_graphs ? captured(settings_.batch_tokens) : 0;
    // With LoRA, each is captured with and without adapters.
    const Estimate usual =
        graph_memory(shard_, (piecewise + full_graphs()) * (settings_.lora_slots > 0 ? 2 : 1));
    if (!settings_.runner_v2 || !has_nvswitch(gpu_)) return usual;
    // Runner V2 logs twice as much on Hopper as on other cards, both as estimated and as captured.
    const Bytes bytes = times(2, usual.bytes);
    // Until 0.34 it charges one sampled graph times their number, which has been 2.3 times too
    // much.
    return {bytes, usual.bytes, settings_.extensible ? usual.over_bytes : scaled(bytes, 1.5)};
  }

  // A freed block counts as consumed for as long as any small tensor lives in it. Whether one does
  // depends on the order of allocations, so it only widens the range.
  Bytes pinned_bytes() const {
    return rules_.flag("pinned_blocks") ? std::max(compile_peak(), expert_workspace()) : 0;
  }

  // Loaded kernels, library workspaces and buffers that stay.
  Estimate runtime(const Estimate& graphs) const {
    Bytes bytes = parse_count(rules_.list("runtime_mib").at(has_nvswitch(gpu_) ? 1 : 0)) * kMiB;
    if (settings_.extensible) bytes += kWarmUpBytes;
    // Attention first runs when graphs are captured or the model warms up.
    if (settings_.flashinfer && (settings_.extensible || graphs.bytes > 0))
      bytes += kFlashInferWorkspaceBytes;
    // Each decode graph keeps its own plan, which only a measurement after capture sees.
    if (settings_.flashinfer && settings_.extensible && !is_datacenter_blackwell(gpu_))
      bytes = plus(bytes, times(full_graphs(), kFlashInferPlanBytes));
    // A sparse indexer gathers the 132-byte keys of 40 requests of the longest length.
    if (has_side_caches(model_)) bytes = plus(bytes, times(settings_.max_length, 40, 132));
    // For penalties, the sampler counts every token of every sequence in 32 bits.
    const bool counts =
        settings_.runner_v2 && shard_.last_stage && rules_.flag("penalties_charged");
    const Bytes penalties = counts ? times(settings_.max_sequences, model_.vocabulary, 4) : 0;
    return {plus(bytes, penalties), plus(bytes / 2, 50 * kMiB), plus(bytes / 2, 150 * kMiB)};
  }

 private:
  bool runs_encoder() const { return settings_.encoders_profiled && shard_.first_stage; }
  Tokens decode_tokens() const {
    return times(settings_.max_sequences, plus(1, settings_.draft_tokens));
  }
  // How many graphs cover batches of up to `tokens`.
  Count captured(Tokens tokens) const {
    const Tokens usual = is_datacenter_blackwell(gpu_) && settings_.runner_v2 ? 1024 : 512;
    const Tokens largest =
        settings_.largest_graph.value_or(std::min(times(2, decode_tokens()), usual));
    return settings_.graph_sizes.value_or(
        capture_sizes(std::min({tokens, largest, settings_.batch_tokens})));
  }
  Count full_graphs() const { return settings_.full_graphs ? captured(decode_tokens()) : 0; }
  Bytes stream_bytes() const { return times(model_.hidden_size, settings_.element_bytes); }
  Bytes for_batch(Bytes bytes_per_token) const {
    return times(bytes_per_token, settings_.batch_tokens, settings_.element_bytes / 2);
  }

  Bytes rotary_table_bytes() const {
    Count width = 0;
    for (const Layer& layer : shard_.layers)
      if (const auto& heads = layer.attention)
        width = std::max(width, heads->latent ? heads->latent->rope_dim : heads->key_dim);
    // Linear scaling makes a second table, eight times as long as the model's limit.
    const Count tables = rules_.lists("stretched_rope_families", model_.family) ? 9 : 1;
    return times(tables, model_.max_context.value_or(0), width, settings_.element_bytes);
  }

  // The part of the experts' buffers that stays allocated. MXFP4 kernels on Hopper and later keep
  // none.
  Bytes expert_workspace() const {
    const bool own_buffers = model_.weight_format.name == "mxfp4" && has_nvswitch(gpu_);
    return rules_.flag("expert_workspace") && !own_buffers ? expert_bytes_ : 0;
  }

  // One forward pass over a full batch.
  Bytes step_bytes() const {
    const Tokens decompressed = std::min<Tokens>(
        std::max(times(8, settings_.max_length), times(64, settings_.max_sequences)), 65'536);
    const Bytes forward =
        plus(for_batch(forward_bytes_per_token(model_, shard_, settings_.parallel)),
             expert_bytes_ - expert_workspace(),
             times(decompressed, decompressed_bytes_per_token(shard_)));
    if (!settings_.extensible) return forward;
    // After warm-up vLLM holds back what the allocator reserved, which is more than it handed out.
    constexpr double kReservedPerAllocated = 1.5;
    // Warm-up also scores a prompt, 1,024 tokens at a time, with two such chunks alive at once.
    const Tokens scored = shard_.last_stage ? std::min<Tokens>(settings_.batch_tokens, 2048) : 0;
    return std::max(plus(scaled(forward, kReservedPerAllocated), prefill_state_bytes()),
                    times(scored, model_.vocabulary, settings_.element_bytes));
  }

  // Warm-up starts a prompt in every slot, and a chunked scan holds one layer's state of each: as
  // stored, in 32 bits, and for the delta rule in 16 bits too.
  Bytes prefill_state_bytes() const {
    using enum State::Kind;
    // FlashInfer's kernel works in the cache itself.
    const bool in_place = !gpu_.amd && gpu_.compute_capability.value_or(0) >= 90;
    Bytes most = 0;
    for (const Layer& layer : shard_.layers)
      for (const State& state : layer.states) {
        const bool delta = state.kind == kimi_delta || (state.kind == gated_delta && !in_place);
        if (!delta && state.kind != mamba2) continue;
        const Bytes stored =
            settings_.recurrent_element_bytes.value_or(state.recurrent_element_bytes);
        most = std::max(most, times(state.recurrent_elements, stored + (delta ? 6 : 4)));
      }
    return times(most, std::min(settings_.max_sequences, settings_.batch_tokens));
  }

  // Every rank of the last stage holds all the logits, in several copies.
  Bytes sampler_bytes(double logit_bytes) const {
    if (!shard_.last_stage) return 0;
    const Count rows = std::min(decode_tokens(), settings_.batch_tokens);

    return plus(scaled(times(rows, model_.vocabulary), logit_bytes),
                times(stream_bytes(), plus(settings_.batch_tokens, rows)));
  }

  // Early releases sample with FlashInfer where it happens to be installed, and else sort the
  // logits, which takes three times as much. Unless the line says which, the range holds both.
  Estimate decoder_peak(Bytes resident_bytes) const {
    const Bytes step = step_bytes();
    const auto peak = [&](std::string_view rule) {
      return give_or_take(plus(resident_bytes, std::max(step, sampler_bytes(rules_.number(rule)))),
                          settings_.extensible ? 0.4 : 0.15);
    };
    const Estimate usual = peak(settings_.runner_v2 ? "logit_bytes_v2" : "logit_bytes");
    if (!rules_.flag("sampler_follows_install")) return usual;
    const Estimate light = peak("logit_bytes_flashinfer");
    const Estimate sorting = peak("logit_bytes_sorting");
    if (settings_.flashinfer_sampler) return *settings_.flashinfer_sampler ? light : sorting;
    return {usual.bytes, std::max(usual.under_bytes, usual.bytes - light.bytes),
            std::max(usual.over_bytes, sorting.bytes - usual.bytes)};
  }

  // The profile encodes the largest image allowed: about 65,536 patches at native resolution.
  Estimate encoder_peak() const {
    if (!runs_encoder()) return {};
    const Bytes bytes =
        (lists_family(rules_, "native_resolution_encoders", model_) ? 1740 : 600) * kMiB;
    return {bytes, bytes / 2, bytes};
  }

  // Tuning the embedding's kernel times it on a copy of the table. Multimodal models look tokens up
  // outside the compiled graph.
  Bytes compile_peak() const {
    if (!rules_.flag("compile_peak") || !settings_.compiled || !shard_.first_stage ||
        settings_.encoders_loaded)
      return 0;
    return plus(times(ceil_div(model_.vocabulary, settings_.parallel.tp), stream_bytes()),
                kBlasWorkspaceBytes);
  }

  const EngineRules& rules_;
  const Gpu& gpu_;
  const VllmSettings& settings_;
  const Model& model_;
  const Shard& shard_;
  Bytes expert_bytes_;
};

}  // namespace

VllmProfile vllm_profile(const Query& query, const VllmSettings& settings, const Shard& shard) {
  const VllmProfiler profiler(query, settings, shard);
  const Estimate graphs = profiler.graphs();
  return {
      profiler.weights(),
      profiler.activations(),
      graphs,
      collective_memory(query.gpu, settings.parallel, query.engine->count("nvswitch_mib") * kMiB),
      profiler.runtime(graphs),
      profiler.pinned_bytes()};
}

}  // namespace kvplan
