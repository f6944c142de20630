#include "engines/sglang/fraction.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace kvplan {
namespace {

// SGLang asks nvidia-smi, which also counts what the driver keeps for itself.
Count smi_mib(const Gpu& gpu) {
  const Bytes memory = gpu.memory_bytes.value_or(80 * kGiB);
  const Bytes smi = gpu.smi_memory_bytes.value_or(0);
  return std::max<Count>(1, (smi >= memory && smi < memory + 2 * kGiB ? smi : memory) / kMiB);
}

Count tier_value(const Query& query, std::string_view column) {
  const auto reached = [&](const std::string& from) {
    return parse_integer(from) <= smi_mib(query.gpu);
  };
  const auto tiers = std::ranges::count_if(query.engine->list("tier_from_mib"), reached);
  return parse_integer(query.engine->list(column).at(tiers - 1));
}

// Prefill graphs are captured at token counts that thin out as they grow.
Count prefill_graph_count(Tokens most) {
  struct Run {
    Tokens first, last, step;
  };
  constexpr std::array<Run, 6> kRuns{{{4, 32, 4},
                                      {48, 256, 16},
                                      {288, 512, 32},
                                      {576, 1024, 64},
                                      {1280, 4096, 256},
                                      {4608, kMaxTokens, 512}}};
  Count count = 0;
  for (const Run& run : kRuns)
    if (most >= run.first) count += (std::min(most, run.last) - run.first) / run.step + 1;
  return count;
}

bool captures_prefill(const Query& query, const SglangSettings& s) {
  const EngineRules& rules = *query.engine;
  if (!rules.flag("prefill_graphs") || !s.prefill_graphs || s.parallel.pp > 1 || query.gpu.amd)
    return false;
  const auto off = [&](std::string_view cause) {
    return rules.lists("no_prefill_graphs_with", cause);
  };
  const bool ruled_out = off(s.model->family) || (s.vision && off("vision")) ||
                         (s.latent && off("latent")) ||
                         (s.attention_dp > 1 && off("dp_attention")) ||
                         (s.draft != SglangSettings::Draft::none && off("speculation"));
  return !ruled_out;
}

Count decode_graph_batch(const Query& query, const SglangSettings& s) {
  if (s.graph_batch) return *s.graph_batch;
  const Count usual =
      tier_value(query, s.tp_size() < 4 ? "tier_graph_batch" : "tier_graph_batch_from_tp4");
  const std::string& follows = query.engine->text("graphs_follow_requests");
  if (!s.max_requests || follows == "never") return usual;
  return follows == "down" ? std::min(usual, *s.max_requests)
                           : std::max<Count>(1, *s.max_requests / s.attention_dp);
}

Count itemised_reserve_mib(const Query& query, const SglangSettings& s) {
  const Tokens chunk = sglang_chunk_tokens(query, s);
  const Count batch = decode_graph_batch(query, s);
  Count mib = plus(512, std::max<Tokens>(chunk > 0 ? chunk : s.max_prefill_tokens, 2048) * 3 / 2,
                   times(128, s.tp_size(), s.parallel.pp));
  if (s.decode_graphs || query.engine->flag("disabled_graphs_reserve")) mib += 2 * batch;
  if (s.attention_dp > 1) mib += scaled(times(batch, s.attention_dp), batch > 300 ? 4.5 : 3);
  if (captures_prefill(query, s)) mib += s.latent ? 1536 : 8 * prefill_graph_count(chunk);
  return smi_mib(query.gpu) > 61440 ? std::max<Count>(mib, 10240) : mib;
}

// 0 where the fraction depends on the number of GPUs alone.
Count reserve_mib(const Query& query, const SglangSettings& s) {
  const EngineRules& rules = *query.engine;
  const bool drafts =
      s.draft != SglangSettings::Draft::none && s.draft != SglangSettings::Draft::ngram;
  const Count draft_mib = drafts ? rules.count("speculation_reserve_mib") : 0;
  if (rules.text("reserve") == "itemised") return itemised_reserve_mib(query, s) + draft_mib;
  return plus(tier_value(query, "tier_reserve_mib"), draft_mib,
              times(tier_value(query, "tier_rank_mib"), s.tp_size(), s.parallel.pp),
              s.attention_dp > 1 ? rules.count("dp_attention_reserve_mib") : 0);
}

// SGLang compares the tower's depth and width with ViT-L's. Its parameters, projector included,
// stand in for them.
double vision_factor(const EngineRules& rules, const Model& model) {
  if (rules.text("vision_factor") != "by_size") return rules.number("vision_factor");
  constexpr Count kUsualTowerParameters = 420'000'000;
  return 0.95 *
         std::clamp(1.1 - 0.1 * ratio(model.outer.encoders, kUsualTowerParameters), 0.8, 1.05);
}

}  // namespace

Tokens sglang_chunk_tokens(const Query& query, const SglangSettings& settings) {
  return settings.chunk_tokens ? *settings.chunk_tokens : tier_value(query, "tier_chunk_tokens");
}

double sglang_default_fraction(const Query& query, const SglangSettings& settings) {
  const EngineRules& rules = *query.engine;
  const auto to_thousandths = [](double value) { return std::round(value * 1000) / 1000; };
  const Count reserve = reserve_mib(query, settings);
  double fraction = to_thousandths(1 - ratio(reserve, smi_mib(query.gpu)));
  if (reserve == 0) {
    const auto ranks =
        static_cast<unsigned>(std::min<Count>(16, settings.tp_size() * settings.parallel.pp));
    fraction = parse_number(rules.list("rank_fractions").at(std::bit_width(ranks) - 1));
  }
  if (settings.vision && !rules.flag("vision_scales_given_fraction"))
    fraction = to_thousandths(fraction * vision_factor(rules, *settings.model));
  return std::max(fraction, 0.001);
}

double sglang_fraction_factor(const Query& query, const SglangSettings& settings, Tokens length) {
  const EngineRules& rules = *query.engine;
  double factor = 1;
  if (settings.vision && rules.flag("vision_scales_given_fraction"))
    factor = vision_factor(rules, *settings.model);
  if (settings.backend == "aiter" && length > 8192 && !settings.keeps_fraction_on_aiter)
    factor *= rules.number("aiter_factor");
  return factor;
}

}  // namespace kvplan
