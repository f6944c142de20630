#include "planning/explain.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "core/text.h"
#include "core/weights.h"
#include "engines/engine.h"
#include "planning/fit.h"

namespace kvplan {
namespace {

// Logs give sizes to 0.01 GiB, and a pool can be the sum of several.
constexpr Bytes kLogRoundingBytes = 32 * kMiB;

// One flag that kvplan does not model should not cost the whole comparison.
void add_logged_flags(Query& query, Explanation& result) {
  const auto problem_with = [&](const auto& flags) -> std::optional<std::string> {
    Query trial = query;
    for (const auto& flag : flags)
      trial.engine_args.insert(trial.engine_args.end(), flag.begin(), flag.end());
    try {
      deploy(trial);
    } catch (const InputError& error) {
      return error.what();
    }
    query = std::move(trial);
    return std::nullopt;
  };
  if (!problem_with(result.log.flags)) return;
  deploy(query);  // What fails without any of them is not their fault.
  for (const auto& flag : result.log.flags)
    if (problem_with(std::array{flag}))
      result.notes.push_back(
          fmt::format("kvplan could not apply the log's {}, so its figures leave that out.",
                      in_quotes(join(flag, " "))));
}

Tokens tokens_from_pool(Query query, Bytes pool_bytes) {
  query.kv_pool_bytes = std::max<Bytes>(1, pool_bytes);
  return deploy(query).expected.logged_tokens.value_or(0);
}

// The least pool near the logged one that gives the logged tokens; nothing where none does.
std::optional<Bytes> pool_behind_tokens(const Query& query, const StartupLog& log) {
  Bytes low = log.pool_bytes ? *log.pool_bytes - kLogRoundingBytes : 0;
  Bytes high = log.pool_bytes ? *log.pool_bytes + kLogRoundingBytes : 1024 * kGiB;
  while (high - low > 1) {
    const Bytes middle = low + (high - low) / 2;
    (tokens_from_pool(query, middle) >= *log.tokens ? high : low) = middle;
  }
  const Tokens miss = std::abs(tokens_from_pool(query, high) - *log.tokens);
  return miss <= *log.tokens / 300 ? std::optional(high) : std::nullopt;
}

void check_logged_layout(Explanation& result, const Query& query) {
  const StartupLog& log = result.log;
  result.measured_pool_bytes = log.pool_bytes;
  if (!log.tokens) return;
  if (const auto pool = pool_behind_tokens(query, log)) {
    result.measured_pool_bytes = pool;
  } else if (log.pool_bytes) {
    result.layout_agrees = false;
    const Tokens tokens = tokens_from_pool(query, *log.pool_bytes);
    const double factor =
        ratio(std::max(tokens, *log.tokens), std::max<Tokens>(1, std::min(tokens, *log.tokens)));
    result.causes.push_back(fmt::format(
        "The layout differs: in the logged pool kvplan would place {} tokens, not {}. {}",
        with_commas(tokens), with_commas(*log.tokens),
        std::abs(factor - 2) < 0.15
            ? "A factor of two points to the cache's type (--kv-dtype), which a checkpoint can "
              "set, or to --tp."
            : "Check that the model, the flags and the engine's version are the log's."));
  }
}

// More than loading explains: the log is of another checkpoint than the plan.
bool weights_are_others(const Explanation& result) {
  if (!result.plan || !result.log.weights_bytes) return false;
  const Bytes planned = result.plan->deployment.ledger.weights_bytes;
  return std::abs(*result.log.weights_bytes - planned) > std::max(planned / 10, kGiB / 2);
}

// kvplan's counterparts of what a log itemises.
struct PlannedTerms {
  std::optional<Bytes> total, free_before_weights, weights, activations, graphs, non_torch, pool;
  double fraction = 1;
};

PlannedTerms planned_terms(const Explanation& result) {
  if (!result.plan) return {};
  const Ledger& ledger = result.plan->deployment.ledger;
  if (!result.predicted()) return {.weights = ledger.weights_bytes};
  PlannedTerms terms{
      .total = ledger.total_bytes,
      .weights = ledger.weights_bytes,
      .activations = 0,
      .graphs = 0,
      .non_torch = 0,
      .pool = ledger.pool_bytes,
      .fraction = ratio(std::max<Bytes>(1, ledger.budget_bytes()), *ledger.total_bytes)};
  for (const Ledger::Line& line : ledger.overhead) {
    const auto says = [&](std::string_view word) {
      return line.label.find(word) != std::string::npos;
    };
    if (says("activation"))
      *terms.activations += line.bytes;
    else if (says("graph"))
      *terms.graphs += line.bytes;
    else if (line.estimated)
      *terms.non_torch += line.bytes;
  }
  terms.free_before_weights = *terms.total - scaled(*terms.non_torch, 1 / terms.fraction);
  return terms;
}

void list_logged_figures(Explanation& result, const PlannedTerms& terms) {
  using Unit = LoggedFigure::Unit;
  const auto add = [&](const std::string& label, Unit unit, const auto& logged,
                       const auto& planned) {
    if (logged) result.figures.push_back({label, unit, static_cast<double>(*logged), planned});
  };
  const StartupLog& log = result.log;
  const Allocation none;
  const Allocation& allocation = result.plan ? result.plan->deployment.expected : none;
  std::optional<Count> slots;
  std::optional<Count> requests;
  for (const Allocation::Cap& cap : allocation.caps)
    requests = std::min(cap.conversations, requests.value_or(cap.conversations));
  for (const Pool& pool : allocation.pools) {
    if (pool.groups.size() != 1 || pool.groups[0].holds != PageGroup::Holds::state) continue;
    slots = pool.usable_bytes / pool.groups[0].page_bytes;
    requests = std::min(*slots / pool.groups[0].state_pages, requests.value_or(*slots));
  }
  add("GPU memory", Unit::bytes, log.total_bytes, terms.total);
  add("free before loading", Unit::bytes, log.free_before_weights_bytes, terms.free_before_weights);
  add("weights", Unit::bytes, log.weights_bytes, terms.weights);
  add("activations", Unit::bytes, log.activation_bytes, terms.activations);
  add("outside PyTorch", Unit::bytes, log.non_torch_bytes, terms.non_torch);
  add("graphs", Unit::bytes, log.graph_bytes, terms.graphs);
  add("KV pool", Unit::bytes, log.pool_bytes, terms.pool);
  add("tokens", Unit::count, log.tokens, allocation.logged_tokens);
  add("concurrency", Unit::times, log.concurrency, allocation.logged_concurrency);
  add("state slots", Unit::count, log.state_slots, slots);
  add("running requests, at most", Unit::count, log.max_requests, requests);
}

// Splits the gap between the two pools over the terms that the log itemises.
void name_gap_causes(Explanation& result, const PlannedTerms& terms) {
  const StartupLog& log = result.log;
  Bytes rest = *result.measured_pool_bytes - *terms.pool;
  const Bytes least = std::max(kLogRoundingBytes, std::abs(*terms.pool) / 1000);
  if (std::abs(rest) <= least) return;
  std::vector<std::pair<Bytes, std::string>> parts;
  const auto blame = [&](const std::optional<Bytes>& logged, Bytes planned, double effect,
                         std::string_view what, std::string_view why) {
    const Bytes change = logged ? scaled(*logged - planned, effect) : 0;
    rest -= change;
    if (std::abs(change) > least)
      parts.emplace_back(change, fmt::format("{} {}, not {}{}", what, format_gib(*logged),
                                             format_gib(planned), why));
  };
  const bool crowded = log.free_before_weights_bytes < *terms.free_before_weights - kGiB;
  blame(log.total_bytes, *terms.total, terms.fraction, "the card has",
        "; check --gpu, or give --memory");
  blame(log.free_before_weights_bytes, *terms.free_before_weights, terms.fraction,
        "free memory before loading was",
        crowded ? "; another process holds the rest, or this is another card"
                : ", after the context and collectives");
  blame(log.weights_bytes, *terms.weights, -1, "the weights took", " as loaded");
  blame(log.activation_bytes, *terms.activations, -1, "activations peaked at", "");
  blame(log.non_torch_bytes, *terms.non_torch, -1,
        "memory outside PyTorch (collectives, libraries) was", "");
  blame(log.graph_bytes, *terms.graphs, -1, "graphs were charged", "");
  if (rest > least && log.warm_start && !log.activation_bytes)
    parts.emplace_back(rest,
                       "probably a warm compile cache, which this restart found; kvplan plans for "
                       "the first start, which compiles");
  else if (std::abs(rest) > least)
    parts.emplace_back(rest,
                       log.engine == "vllm"
                           ? "activations, other overhead or the card's size, which this log does "
                             "not itemise (VLLM_LOGGING_LEVEL=DEBUG does)"
                           : "the memory fraction, or a reserve that the log does not itemise");
  std::ranges::sort(parts, std::greater(), [](const auto& part) { return std::abs(part.first); });
  for (const auto& [change, cause] : parts)
    result.causes.push_back(fmt::format("{} {} pool: {}.", format_gib(std::abs(change)),
                                        change < 0 ? "less" : "more", cause));
}

void note_what_the_log_shows(Explanation& result) {
  const StartupLog& log = result.log;
  auto& notes = result.notes;
  if (log.starts > 1)
    notes.push_back(fmt::format("The log holds {} start-ups; this is the last.", log.starts));
  if (log.flags.empty())
    notes.emplace_back("The log does not show the engine's flags; give any with --engine-args.");
  if (log.engine == "sglang" && log.tokens && log.tokens < log.max_length)
    notes.push_back(
        fmt::format("The pool is smaller than the context of {} tokens, so the longest requests "
                    "will be turned away.",
                    with_commas(*log.max_length)));
  // With the radix cache, a request holds three to five slots.
  if (log.state_slots && log.max_requests)
    for (Count each = 3; each <= 5; ++each)
      if (*log.state_slots / each == *log.max_requests) {
        notes.push_back(fmt::format(
            "{} at {} a request cap SGLang at {}, whatever --max-running-requests asks.",
            counted(*log.state_slots, "state slot"), each, counted(*log.max_requests, "request")));
        break;
      }
}

}  // namespace

Explanation explain_log(const StartupLog& log, std::optional<Query> query) {
  Explanation result{.log = log};
  note_what_the_log_shows(result);
  if (query) {
    add_logged_flags(*query, result);
    check_logged_layout(result, *query);
    Query as_logged = *query;
    as_logged.kv_pool_bytes = result.measured_pool_bytes;
    const bool has_pool = result.measured_pool_bytes > 0;
    if (query->gpu.memory_bytes || has_pool)
      result.plan = fit(query->gpu.memory_bytes ? *query : as_logged);
    if (has_pool && result.layout_agrees && !log.failure) {
      as_logged.context = result.plan->deployment.context;
      const Plan logged = evaluate(as_logged);
      if (const auto& refusal = logged.deployment.expected.refusal)
        result.causes.push_back(
            fmt::format("The log shows no error, but kvplan expects one, so the model or a flag "
                        "may not be the log's: {}.",
                        *refusal));
      else
        result.in_logged_pool = logged.capacity;
    }
  }
  const PlannedTerms terms = planned_terms(result);
  list_logged_figures(result, terms);
  if (result.predicted() && result.measured_pool_bytes) name_gap_causes(result, terms);
  if (weights_are_others(result))
    result.causes.emplace_back(
        "The log's checkpoint is not the one planned; perhaps it is quantised. Name it with "
        "--model, or give --weights or --weight-dtype.");
  return result;
}

Calibration calibration_from(const Explanation& explanation) {
  if (!explanation.predicted())
    reject("--save needs kvplan's own estimate to correct; give --model and --gpu");
  if (!explanation.measured_pool_bytes)
    reject("--save needs a log that reaches the size of the pool");
  if (!explanation.layout_agrees)
    reject(
        "the log's tokens do not follow from its pool for this model and these flags, so a "
        "calibration would mislead; run without --save to see why");
  if (weights_are_others(explanation))
    reject(
        "the log's weights are not this model's, so a calibration would mislead; name the "
        "checkpoint with --model, or give --weights");
  const Query& query = explanation.plan->query;
  const Deployment& deployment = explanation.plan->deployment;
  const Ledger& ledger = deployment.ledger;
  if (deployment.low.logged_tokens > 0 &&
      deployment.low.logged_tokens == deployment.high.logged_tokens)
    reject("a flag fixed the pool in this log, so it measures no overhead to --save");
  const Bytes applied_bytes = query.calibration ? query.calibration->correction_bytes : 0;
  return {
      .engine = query.engine->name,
      .version = query.engine->version,
      .model = query.model->name,
      .gpu = query.gpu.name,
      .tp = deployment.parallel.tp,
      .pp = deployment.parallel.pp,
      .correction_bytes = plus(ledger.pool_bytes, -*explanation.measured_pool_bytes, applied_bytes),
      .estimate_bytes = plus(ledger.weights_bytes, ledger.overhead_bytes(), -applied_bytes),
      .parameters = total_parameters(*query.model)};
}

}  // namespace kvplan
