#include "planning/remedies.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/weights.h"
#include "planning/fit.h"
#include "planning/search.h"

namespace kvplan {
namespace {

constexpr Count kMostReplicas = 4096;
constexpr Count kMostStages = 16;
constexpr int kMostMemoryPercent = 95;

struct Trial {
  std::string options;
  Query query;
};
using Passes = std::function<bool(const Plan&)>;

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

// Each of these lists one setting's trials, smallest change first.

std::vector<Trial> narrower_caches(const Plan& plan) {
  const std::string name = plan.query.engine->name == "llama.cpp" ? "q8_0" : "fp8";
  const Codec& key = plan.deployment.dtype.key;
  if (key.block_bits / key.block_elements <= 8) return {};
  return {with_setting(plan.query, &Query::kv_dtype, parse_cache_dtype(name), "kv-dtype", name)};
}

std::vector<Trial> larger_fractions(const Plan& plan) {
  const Ledger& ledger = plan.deployment.ledger;
  std::vector<Trial> trials;
  // In other engines what lies outside the fraction pays for activations, and is not spare.
  if (plan.query.engine->name != "vllm" || !ledger.total_bytes || plan.query.kv_pool_bytes)
    return trials;
  const Count now = rounded(100 * ratio(ledger.budget_bytes(), *ledger.total_bytes));
  for (Count percent = now + 1; percent <= kMostMemoryPercent; ++percent)
    trials.push_back(with_setting(plan.query, &Query::memory_fraction, ratio(percent, 100),
                                  "memory-fraction", fmt::format("{}", ratio(percent, 100))));
  return trials;
}

// Raising the cap lifts a limit; lowering it frees what the engine reserves for each request.
std::vector<Trial> fitted_caps(const Plan& plan) {
  const auto flag = engine_flag(plan.query, "conversations");
  const bool capped = plan.capacity.by_memory > plan.capacity.conversations;
  if (!flag || (!capped && !plan.query.conversations)) return {};
  const Count wanted = plan.query.conversations.value_or(plan.capacity.by_memory);
  return {
      with_flag(plan.query, *flag, std::to_string(ceil_div(wanted, plan.deployment.parallel.dp)))};
}

// Ranks that hold copies of a KV head can divide its tokens instead.
std::vector<Trial> divided_tokens(const Plan& plan) {
  std::vector<Trial> trials;
  for (Parallel split = plan.deployment.parallel; ++split.dcp <= split.tp;)
    if (!split_problem(*plan.deployment.model, split))
      trials.push_back(with_count(plan.query, &Query::dcp, split.dcp, "dcp"));
  return trials;
}

std::vector<Trial> narrower_weights(const Plan& plan) {
  std::vector<Trial> trials;
  const WeightFormat& format = plan.query.model->weight_format;
  const bool gguf = plan.query.engine->name == "llama.cpp";
  for (const char* name : {gguf ? "q8_0" : "fp8", gguf ? "q4_k" : "int4"}) {
    auto model = std::make_shared<Model>(*plan.query.model);
    model->weight_format = parse_weight_format(name);
    model->exact_weights_bytes.reset();
    if (model->weight_format.mlp_bits + 1 > std::min(format.mlp_bits, format.expert_bits) ||
        weights_correction(*plan.query.model) < 0.9)
      continue;
    trials.push_back({fmt::format("--weight-dtype {}", name), plan.query});
    trials.back().query.model = model;
  }
  return trials;
}

std::vector<Trial> wider_splits(const Plan& plan) {
  std::vector<Trial> trials;
  for (Count tp = plan.deployment.parallel.tp + 1; tp <= plan.query.gpu.gpus_per_node; ++tp)
    if ((tp & (tp - 1)) == 0 && !split_problem(*plan.deployment.model, {.tp = tp}))
      trials.push_back(with_count(plan.query, &Query::tp, tp, "tp"));
  return trials;
}

// Where no node's worth of GPUs is enough by tensor parallelism alone.
std::vector<Trial> deeper_pipelines(const Plan& plan) {
  const std::vector<Trial> splits = wider_splits(plan);
  const Trial widest = splits.empty() ? Trial{"", plan.query} : splits.back();
  std::vector<Trial> trials;
  for (Count pp = plan.deployment.parallel.pp + 1; pp <= kMostStages; ++pp) {
    trials.push_back(with_count(widest.query, &Query::pp, pp, "pp"));
    if (!splits.empty()) trials.back().options.insert(0, widest.options + " ");
  }
  return trials;
}

std::optional<Change> passing(const Trial& trial, const Passes& passes) {
  const auto plan = try_evaluate(trial.query);
  if (!plan || !passes(*plan)) return std::nullopt;
  return Change{trial.options, plan->capacity.conversations};
}

bool add_first_passing(std::vector<Change>& changes, const std::vector<Trial>& trials,
                       const Passes& passes) {
  for (const Trial& trial : trials) {
    if (const auto change = passing(trial, passes)) {
      changes.push_back(*change);
      return true;
    }
  }
  return false;
}

std::vector<Trial> shorter_context(const Plan& plan, const Passes& passes) {
  const Deployment& deployment = plan.deployment;
  const auto flag =
      deployment.context_from_flags ? engine_flag(plan.query, "context") : std::nullopt;
  const auto at = [&](Tokens length) {
    return flag ? with_flag(plan.query, *flag, std::to_string(length))
                : with_count(plan.query, &Query::context, length, "context");
  };
  // A length flag may be the total over all slots, as llama.cpp's is.
  const Tokens most = flag ? kMaxTokens : deployment.context - 1;
  const auto longest = largest_passing(plan.query.shared_prefix + 1, most, [&](Tokens t) {
    return passing(at(t), passes).has_value();
  });
  return longest ? std::vector{at(*longest)} : std::vector<Trial>{};
}

std::vector<Trial> more_replicas(const Plan& plan, const Passes& passes) {
  const auto at = [&](Count dp) { return with_count(plan.query, &Query::dp, dp, "dp"); };
  const Count now = plan.deployment.parallel.dp;
  if (plan.capacity.low == 0) return {};
  const Count failing = largest_passing(now, kMostReplicas, [&](Count dp) {
                          return !passing(at(dp), passes);
                        }).value_or(now);
  return {at(failing + 1)};
}

}  // namespace

std::vector<Change> remedies(const Plan& plan, const Passes& passes) {
  std::vector<Change> changes;
  for (const auto& trials :
       {fitted_caps(plan), larger_fractions(plan), divided_tokens(plan), narrower_caches(plan),
        shorter_context(plan, passes), narrower_weights(plan)})
    add_first_passing(changes, trials, passes);
  const bool split = add_first_passing(changes, wider_splits(plan), passes);
  const bool replicated = add_first_passing(changes, more_replicas(plan, passes), passes);
  if (!split && !replicated) add_first_passing(changes, deeper_pipelines(plan), passes);
  return changes;
}

void advise(Plan& plan) {
  if (!plan.fits) {
    plan.changes = remedies(plan, [](const Plan& changed) { return changed.fits; });
    return;
  }
  if (plan.question != Plan::Question::how_many) return;
  const auto fits_more = [&](const Plan& changed) {
    return changed.fits && changed.capacity.conversations > plan.capacity.conversations;
  };
  for (const auto& trials :
       {fitted_caps(plan), divided_tokens(plan), narrower_caches(plan), wider_splits(plan)})
    add_first_passing(plan.changes, trials, fits_more);
}

}  // namespace kvplan
