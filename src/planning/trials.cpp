#include "planning/trials.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "core/search.h"
#include "core/text.h"
#include "core/weights.h"
#include "planning/capacity.h"
#include "planning/fit.h"
#include "planning/hardware_search.h"

namespace kvplan {
namespace {

constexpr Count kMostResplitGpus = 256;
constexpr Count kMostMemoryPercent = 95;

// The engine's own spelling, from its preset's `flag_for_<option>` rule.
std::optional<std::string> engine_flag(const Query& query, const std::string& option) {
  const std::string rule = "flag_for_" + option;
  return query.engine->values.contains(rule) ? std::optional(query.engine->text(rule))
                                             : std::nullopt;
}

Trial with_flag(Query query, const std::string& flag, const std::string& value) {
  query.engine_args.insert(query.engine_args.end(), {flag, value});
  return {fmt::format("{} {} in --engine-args", flag, value), std::move(query)};
}

// Sets kvplan's option or, where a pasted flag contradicts that, overrides the flag.
template <typename Value>
Trial with_setting(const Query& query, std::optional<Value> Query::* member, const Value& value,
                   const std::string& option, const std::string& text) {
  Trial trial{fmt::format("--{} {}", option, text), query};
  trial.query.*member = value;
  const auto flag = engine_flag(query, option);
  if (!flag || query.engine_args.empty() || try_evaluate(trial.query)) return trial;
  (trial.query.*member).reset();
  return with_flag(trial.query, *flag, text);
}

Trial with_count(const Query& query, std::optional<Count> Query::* member, Count value,
                 const std::string& option) {
  return with_setting(query, member, value, option, std::to_string(value));
}

// For a search over the values that `at` makes trials of.
template <typename At>
auto passes_at(const At& at, const Passes& passes) {
  return [&](Count value) { return passing_change(at(value), passes).has_value(); };
}

template <typename At>
Trials trial_at(const At& at, std::optional<Count> value) {
  return value ? Trials{at(*value)} : Trials{};
}

}  // namespace

std::optional<Change> passing_change(const Trial& trial, const Passes& passes) {
  const auto plan = try_evaluate(trial.query);
  if (!plan || !passes(*plan)) return std::nullopt;
  return Change{trial.options, plan->capacity.conversations};
}

// Raising the cap lifts a limit. Lowering it frees what the engine reserves for each request, and
// shortens the step of a full server.
Trials fitted_caps(const Plan& plan, const Passes& passes) {
  const auto flag = engine_flag(plan.query, "conversations");
  if (!flag) return {};
  const auto at = [&](Count cap) { return with_flag(plan.query, *flag, std::to_string(cap)); };
  const Capacity& capacity = plan.capacity;
  const Count replicas = plan.deployment.parallel.dp;
  if (plan.query.conversations) return {at(ceil_div(*plan.query.conversations, replicas))};
  Trials trials;
  if (capacity.by_memory > capacity.conversations && capacity.by_memory <= kMaxTokens)
    trials.push_back(at(capacity.by_memory / replicas));
  if (!plan.fits || !passes_at(at, passes)(1)) return trials;
  return trial_at(at, largest_passing(1, capacity.conversations / replicas, passes_at(at, passes)));
}

Trials larger_fractions(const Plan& plan, const Passes& passes) {
  const Ledger& ledger = plan.deployment.ledger;
  // In other engines what lies outside the fraction pays for activations, and is not spare.
  if (plan.query.engine->name != "vllm" || !ledger.total_bytes || plan.query.kv_pool_bytes)
    return {};
  const auto at = [&](Count percent) {
    const double fraction = ratio(percent, 100);
    return with_setting(plan.query, &Query::memory_fraction, fraction, "memory-fraction",
                        fmt::format("{}", fraction));
  };
  const Count now = rounded(100 * ratio(ledger.budget_bytes(), *ledger.total_bytes));
  return trial_at(
      at, smallest_passing(now + 1, kMostMemoryPercent, kMostMemoryPercent, passes_at(at, passes)));
}

// Ranks that hold copies of a KV head can divide its tokens instead.
Trials divided_tokens(const Plan& plan, const Passes& /*passes*/) {
  Trials trials;
  for (Parallel split = plan.deployment.parallel; ++split.dcp <= split.tp;)
    if (split.tp % split.dcp == 0 && !split_problem(*plan.deployment.model, split))
      trials.push_back(with_count(plan.query, &Query::dcp, split.dcp, "dcp"));
  return trials;
}

Trials narrower_caches(const Plan& plan, const Passes& /*passes*/) {
  const std::string name = plan.query.engine->name == "llama.cpp" ? "q8_0" : "fp8";
  const Codec& key = plan.deployment.dtype.key;
  if (key.block_bits / key.block_elements <= 8) return {};
  return {with_setting(plan.query, &Query::kv_dtype, parse_cache_dtype(name), "kv-dtype", name)};
}

Trials shorter_contexts(const Plan& plan, const Passes& passes) {
  const Query& query = plan.query;
  const Deployment& deployment = plan.deployment;
  const auto flag = engine_flag(query, "context");
  const bool flagged = flag && deployment.context_from_flags;
  const auto at = [&](Tokens length) {
    return flagged ? with_flag(query, *flag, std::to_string(length))
                   : with_count(query, &Query::context, length, "context");
  };
  // Cutting real conversations short is no remedy.
  const Tokens usual = query.lengths ? std::min(usual_longest(query), deployment.context) : 0;
  const Tokens least = std::max(query.shared_prefix + 1, usual);
  // A length flag may be the total over all slots, as llama.cpp's is.
  const Tokens most = flagged ? kMaxTokens : deployment.context - 1;
  const Tokens guess = query.lengths ? least : guess_longest_context(query, deployment);
  Trials trials = trial_at(at, largest_passing(least, most, guess, passes_at(at, passes)));
  // The engine may be failing on a pasted length that the context does not need.
  if (flag && !flagged && !query.engine_args.empty() && deployment.low.refusal)
    trials.insert(trials.begin(), with_flag(query, *flag, std::to_string(deployment.context)));
  return trials;
}

Trials narrower_weights(const Plan& plan, const Passes& /*passes*/) {
  const Model& model = *plan.query.model;
  if (model.weights_given || weights_correction(model) < 0.9) return {};
  const double bits = std::min(model.weight_format.mlp_bits, model.weight_format.expert_bits);
  const bool gguf = plan.query.engine->name == "llama.cpp";
  Trials trials;
  for (const char* name : {gguf ? "q8_0" : "fp8", gguf ? "q4_k_m" : "int4"}) {
    const WeightFormat format = parse_weight_format(name);
    if (format.mlp_bits + 1 > bits) continue;
    trials.push_back({fmt::format("--weight-dtype {}", name), plan.query});
    trials.back().query.model = std::make_shared<Model>(with_weight_format(model, format));
  }
  return trials;
}

Trials wider_splits(const Plan& plan, const Passes& /*passes*/) {
  const Count most = std::min(plan.query.gpu.gpus_per_node, kMaxRanks);
  Trials trials;
  for (Count tp = 2; tp <= most; tp *= 2)
    if (tp > plan.deployment.parallel.tp && !split_problem(*plan.deployment.model, {.tp = tp}))
      trials.push_back(with_count(plan.query, &Query::tp, tp, "tp"));
  return trials;
}

Trials more_replicas(const Plan& plan, const Passes& passes) {
  if (plan.capacity.low == 0 || !plan.query.conversations) return {};
  const auto at = [&](Count dp) { return with_count(plan.query, &Query::dp, dp, "dp"); };
  const Count now = plan.deployment.parallel.dp;
  const Count guess = ceil_div(times(*plan.query.conversations, now), plan.capacity.low);
  return trial_at(at, smallest_passing(now + 1, kMaxRanks, guess, passes_at(at, passes)));
}

Trials other_splits(const Plan& plan, const Passes& /*passes*/) {
  if (plan.query.kv_pool_bytes || plan.query.calibration) return {};  // Each is for one split.
  const Parallel& now = plan.deployment.parallel;
  Offer offer{plan.query};
  offer.query.conversations = plan.query.conversations.value_or(1);
  offer.query.tp = offer.query.pp = offer.query.dp = offer.query.dcp = std::nullopt;
  const SearchLimits limits{
      .max_gpus = kMostResplitGpus, .top = 1, .pp = {1, 2, 3, 4, 6, 8, 12, 16}};
  Trials trials;
  for (const HardwareOption& option : search_hardware({offer}, limits).options) {
    const Parallel& split = option.plan.deployment.parallel;
    Trial& trial = trials.emplace_back(Trial{"", plan.query});
    std::vector<std::string> options;
    for (const auto& [name, given, size] : {std::tuple{"tp", &Query::tp, &Parallel::tp},
                                            {"pp", &Query::pp, &Parallel::pp},
                                            {"dp", &Query::dp, &Parallel::dp},
                                            {"dcp", &Query::dcp, &Parallel::dcp}}) {
      if (split.*size == now.*size) continue;
      trial.query.*given = split.*size;
      options.push_back(fmt::format("--{} {}", name, split.*size));
    }
    trial.options = join(options, " ");
  }
  return trials;
}

std::optional<Trial> lifted_limit(const Plan& plan) {
  const Deployment& deployment = plan.deployment;
  if (deployment.refused_as_too_long())
    return with_count(plan.query, &Query::context, *deployment.length_limit, "context");
  const auto flag = engine_flag(plan.query, "conversations");
  const Count wanted = ceil_div(plan.query.conversations.value_or(1), deployment.parallel.dp);
  const auto binds = [&](const Allocation::Cap& cap) { return cap.conversations < wanted; };
  if (!flag || wanted == 1 || std::ranges::none_of(deployment.low.caps, binds)) return std::nullopt;
  return with_flag(plan.query, *flag, std::to_string(wanted));
}

}  // namespace kvplan
