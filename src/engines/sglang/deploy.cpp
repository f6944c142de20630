// SGLang takes a fraction of the memory that is free before the weights load, and gives what they
// leave of it to the caches. Activations and graphs live outside the fraction.

#include <algorithm>

#include "core/cache.h"
#include "core/weights.h"
#include "engines/engine.h"
#include "engines/sglang/fraction.h"
#include "engines/sglang/pools.h"
#include "engines/torch/process_memory.h"
#include "engines/torch/served_weights.h"

namespace kvplan {
namespace {

std::vector<Count> sglang_stage_layers(const EngineRules& rules, Count layers, Count pp) {
  std::vector<Count> counts = stage_layer_counts(layers, pp, Leftovers::last_stages);
  if (rules.text("pipelines") == "last_stage") {
    std::ranges::fill(counts, layers / pp);
    counts.back() += layers % pp;
  }
  return counts;
}

// A draft loads an embedding and a head of its own, which it drops only once the pools are sized.
Bytes sglang_draft_bytes(const SglangSettings& s) {
  const Model& model = *s.model;
  const Count hidden = model.hidden_size;
  if (s.draft == SglangSettings::Draft::own_layers) {
    Bytes bytes = times(2, 2, model.vocabulary, hidden) / s.parallel.tp;
    for (const Layer& layer : model.draft_layers)
      bytes =
          plus(bytes, layer_bytes(shard_layer(layer, s.parallel).parameters, model.weight_format));
    return bytes;
  }
  if (s.draft != SglangSettings::Draft::eagle_head) return 0;
  return plus(times(2, model.vocabulary, hidden), eagle_head_bytes(model)) / s.parallel.tp;
}

Bytes sglang_loaded_bytes(const SglangSettings& s, const Shard& shard) {
  const Bytes head = outer_bytes({.head = shard.outer.head}, s.model->weight_format);
  return plus(shard.weights_bytes, loading_bytes(*s.model, shard, s.parallel),
              s.splits_head ? head / s.attention_dp - head : 0);
}

// Every stage is sized from the least free memory of any, and all adopt the fewest tokens.
SglangLayout choose_sglang_stage(Deployment& result, const Query& query, const SglangSettings& s) {
  const auto stage_layers =
      sglang_stage_layers(*query.engine, std::ssize(s.model->layers), s.parallel.pp);
  const auto cell = [](const SglangLayout& l) { return l.full.page_bytes + l.window.page_bytes; };
  SglangLayout widest;
  Bytes slot_bytes = 0;
  for (Shard& shard : shard_model(*s.model, s.parallel, stage_layers)) {
    result.ledger.weights_bytes =
        std::max(result.ledger.weights_bytes, sglang_loaded_bytes(s, shard));
    SglangLayout layout = sglang_layout(query, s, shard);
    slot_bytes = std::max(slot_bytes, layout.state.page_bytes);
    if (layout.full.layers.empty() || cell(layout) < cell(widest)) continue;
    widest = std::move(layout);
    result.shard = std::move(shard);
  }
  widest.state.page_bytes = slot_bytes;
  return widest;
}

void settle_sglang_ledger(Ledger& ledger, const Query& query, const SglangSettings& s,
                          double fraction, Bytes unbilled_bytes) {
  const Bytes total = query.gpu.memory_bytes.value_or(0);
  const Bytes draft = query.engine->flag("draft_in_fraction") ? sglang_draft_bytes(s) : 0;
  const Bytes collectives = communicator_bytes(query.gpu, times(s.tp_size(), s.parallel.pp));
  const Bytes vision = s.vision ? query.engine->count("vision_reserve_mib") * kMiB : 0;
  ledger.total_bytes = query.gpu.memory_bytes;
  ledger.outside_label = fmt::format("outside SGLang's {:.3g}%", 100 * fraction);
  ledger.weights_bytes = plus(ledger.weights_bytes, draft);
  ledger.overhead = {{"GPU context", scaled(gpu_context_bytes(query.gpu), fraction)}};
  if (collectives > 0) ledger.overhead.push_back({"collectives", scaled(collectives, fraction)});
  if (vision > 0) ledger.overhead.push_back({"image cache", vision, false});

  // Kernels repack quantised weights, and a pasted line leaves a vision model's fraction to a
  // guess.
  const bool repacked = s.model->weight_format.expert_bits < 8;
  const bool guessed = s.vision && !s.fraction && !query.engine_args.empty();
  const Bytes doubt = plus(160 * kMiB, collectives * 2 / 5, draft / 4, guessed ? total / 30 : 0);
  settle_pool(ledger, query, scaled(total, fraction) + unbilled_bytes,
              plus(doubt, ledger.weights_bytes / (repacked ? 30 : 150)), doubt);
}

std::optional<std::string> sglang_start_problem(const Deployment& result, const Query& query,
                                                const SglangSettings& s, double fraction) {
  const auto& limit = s.model->max_context;
  const Tokens length = s.context_length.value_or(result.context);
  if (limit && length > *limit && !s.exceeds_model_allowed)
    return fmt::format("--context-length {} is past the model's limit of {} tokens", length,
                       with_commas(*limit));
  if (result.context > length)
    return fmt::format("--context-length {} turns away a conversation of {} tokens", length,
                       with_commas(result.context));
  // SGLang's own allowance for attention metadata, before any activation or graph.
  constexpr Bytes kLeastOutsideBytes = 512 * kMiB;
  if (!query.kv_pool_bytes && scaled(*query.gpu.memory_bytes, 1 - fraction) < kLeastOutsideBytes)
    return fmt::format("--mem-fraction-static {:g} leaves no room for activations and graphs",
                       fraction);
  return std::nullopt;
}

void note_sglang_traps(Deployment& result, const Query& query, const SglangSettings& s,
                       const SglangLayout& layout, double factor) {
  auto& notes = result.notes;
  if (layout.windows_billed_in_full)
    notes.emplace_back("SGLang stores every token for this model's window layers too.");
  if (layout.window.page_bytes > 0 && result.context > 2 * layout.window.window &&
      s.window_ratio > 0.5 && s.radix_cache)
    notes.push_back(fmt::format(
        "SGLang gives window layers {:g} tokens for each token of the full layers, "
        "whatever the window; a lower --swa-full-tokens-ratio fits more long conversations.",
        s.window_ratio));
  if (layout.state.page_bytes > 0 && !s.state_slots && s.radix_cache)
    notes.push_back(
        fmt::format("State slots take {:.0f}% of the pool, whatever the context; "
                    "--mamba-full-memory-ratio or --max-mamba-cache-size moves the split.",
                    100 * s.state_ratio / (1 + s.state_ratio)));
  if (query.kv_pool_bytes) return;
  if (factor < 1)
    notes.push_back(fmt::format("SGLang multiplies --mem-fraction-static by {:.3g} here, for {}.",
                                factor,
                                s.backend == "aiter" ? "the aiter backend's workspace" : "images"));
  if (s.draft == SglangSettings::Draft::eagle_head)
    notes.emplace_back("The draft is taken to be one dense layer as wide as the model.");
  if (const double usual = sglang_default_fraction(query, s); s.fraction > usual + 0.03)
    notes.push_back(
        fmt::format("SGLang would choose a fraction of {:g} here. Activations and graphs "
                    "must fit outside it, and kvplan does not check that they do.",
                    usual));
}

std::vector<std::string> sglang_command(const SglangSettings& s, std::optional<double> fraction,
                                        std::optional<Tokens> length) {
  std::vector<std::string> words;
  if (s.exceeds_model_allowed) words.emplace_back("SGLANG_ALLOW_OVERWRITE_LONGER_CONTEXT_LEN=1");
  if (s.keeps_fraction_on_aiter) words.emplace_back("SGLANG_AITER_HONOR_EXPLICIT_MEM_FRACTION=1");
  if (!words.empty()) words.insert(words.begin(), "env");
  words.insert(words.end(),
               {"python3", "-m", "sglang.launch_server", "--model-path", launch_name(*s.model)});
  if (fraction) words.insert(words.end(), {"--mem-fraction-static", fmt::format("{}", *fraction)});
  if (length) words.insert(words.end(), {"--context-length", std::to_string(*length)});
  words.insert(words.end(), s.flags.begin(), s.flags.end());
  return words;
}

}  // namespace

Deployment deploy_sglang(const Query& query) {
  const SglangSettings s = read_sglang_settings(query);
  const auto length_flag = s.context_length || s.whole_command ? s.context_length : query.context;
  Deployment result{
      .model = s.model,
      .context = query.context.value_or(s.context_length.value_or(default_context(*s.model))),
      .context_from_flags = !query.context && s.context_length,
      .length_limit = s.context_length ? s.context_length : s.model->max_context,
      .dtype = s.dtype,
      .parallel = s.parallel,
      .shares_prefixes = s.radix_cache};
  const Tokens length = length_flag.value_or(s.model->max_context.value_or(result.context));
  const SglangLayout layout = choose_sglang_stage(result, query, s);

  const double fraction = s.fraction ? *s.fraction : sglang_default_fraction(query, s);
  const double factor = sglang_fraction_factor(query, s, length);
  // Older releases allocate and log a spare state slot, but pay for it from outside the fraction.
  const Bytes unbilled_bytes =
      query.engine->count("state_spare_slots") == 0 ? layout.state.page_bytes : 0;
  settle_sglang_ledger(result.ledger, query, s, fraction * factor, unbilled_bytes);
  const auto problem = sglang_start_problem(result, query, s, fraction * factor);
  const auto allocate = [&](Bytes& pool_bytes) {
    SglangPools pools = sglang_pools(query, s, layout, pool_bytes - unbilled_bytes, length);
    if (!query.kv_pool_bytes) pool_bytes -= pools.unused_bytes;
    if (problem) pools.allocation.refusal = problem;
    return std::move(pools.allocation);
  };
  result.expected = allocate(result.ledger.pool_bytes);
  result.low = allocate(result.ledger.pool_low_bytes);
  result.high = allocate(result.ledger.pool_high_bytes);

  result.command =
      sglang_command(s, query.gpu.memory_bytes ? std::optional(fraction) : s.fraction, length_flag);
  note_sglang_traps(result, query, s, layout, factor);
  return result;
}

}  // namespace kvplan
