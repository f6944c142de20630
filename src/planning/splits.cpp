#include "planning/splits.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <tuple>

#include "core/errors.h"
#include "core/weights.h"
#include "engines/engine.h"
#include "planning/capacity.h"
#include "planning/fit.h"

namespace kvplan {
namespace {

// The share of a full-length cache that a conversation can be counted on to take. Lengths rarer
// than the risk need no room, and a large risk or a shared prefix can do with less than the mean.
double certain_share(const Plan& plan) {
  constexpr double kLargeRisk = 0.1;
  const Query& query = plan.query;
  if (query.shared_prefix > 0 || query.risk > kLargeRisk) return 0;
  if (!query.lengths) return 1;
  const Tokens context = plan.deployment.context;
  return ratio(typical_length(query, std::min(usual_longest(query), context)), context);
}

// Weights and caches must fit in the cards' whole memory, however they are split.
Count fewest_possible_gpus(const Plan& plan, double share) {
  const Deployment& deployment = plan.deployment;
  const Query& query = plan.query;
  if (!query.gpu.memory_bytes || query.kv_pool_bytes || deployment.uses_host_memory) return 1;
  const Count replica_gpus = deployment.parallel.tp * deployment.parallel.pp;
  const Bytes weights =
      std::min(weights_bytes(*deployment.model),
               times(deployment.ledger.weights_bytes, deployment.parallel.gpus()));
  Bytes each_bytes = 0;
  for (const Pool& pool : deployment.expected.pools)
    each_bytes += times(pool.conversation_bytes(deployment.context), replica_gpus);
  const Bytes caches = times(std::min(each_bytes, plan.cache.bytes()), *query.conversations);
  return ceil_div(plus(weights, scaled(caches, share)), *query.gpu.memory_bytes);
}

// vLLM's launch command turns to expert parallelism where the ranks do not divide an expert.
Count expert_width_to_divide(const Query& query) {
  if (query.engine->name == "vllm") return 0;
  Count width = 0;
  for (const Layer& layer : query.model->layers)
    if (layer.mlp.experts > 0) width = std::gcd(width, layer.mlp.expert_width);
  return width;
}

// At least as many as one replica holds, where each takes `share` of a full-length cache or more.
Count most_possible(const Deployment& deployment, double share) {
  if (deployment.low.refusal) return 0;
  double most = kMaxTokens;
  for (const Pool& pool : deployment.low.pools)
    if (const Bytes bytes = scaled(pool.conversation_bytes(deployment.context), share); bytes > 0)
      most = std::min(most, ratio(pool.usable_bytes, bytes));
  Count count = rounded(most);
  for (const Allocation::Cap& cap : deployment.low.caps) count = std::min(count, cap.conversations);
  return count;
}

// Most splits fail by far, and with real traffic even a count is costly. The plan of one that fails
// has only its deployment, and a `low` that may then be too high.
Plan evaluate_if_it_fits(const Query& query, double share) {
  if (query.tpot_ms && !query.lengths) return evaluate(query);
  Plan plan{.query = query, .deployment = deploy(query)};
  Count& low = plan.capacity.low;
  if (query.lengths)
    low = times(most_possible(plan.deployment, share), plan.deployment.parallel.dp);
  if (!query.lengths || low >= *query.conversations) low = count_at_low_end(query, plan.deployment);
  return low >= *query.conversations ? evaluate(query, std::move(plan.deployment)) : plan;
}

// Without a context, `fit` would answer an option's query with the longest one instead.
Query with_stated_context(Query query) {
  if (query.context) return query;
  const Deployment deployment = deploy_for_traffic(query);
  if (!deployment.context_from_flags) query.context = deployment.context;
  return query;
}

Plan with_even_experts(Plan plan, Count expert_width) {
  const Count parts = plan.deployment.parallel.tp * plan.deployment.parallel.expert_replicas;
  if (expert_width % parts != 0)
    reject("experts {} wide cannot be cut into {} equal parts", with_commas(expert_width), parts);
  return plan;
}

// A size that the pasted flags set is not searched.
std::vector<Count> sizes_to_try(const std::vector<Count>& given, Count flagged,
                                const std::vector<Count>& usual) {
  if (!given.empty()) return given;
  return flagged > 1 ? std::vector{flagged} : usual;
}

std::optional<Count> unless_settled(Count size, Count flagged) {
  return size == flagged ? std::nullopt : std::optional(size);
}

}  // namespace

SplitWalk::SplitWalk(const Query& query, const SearchLimits& limits)
    : unsplit_(evaluate(with_stated_context(query))),
      certain_share_(certain_share(unsplit_)),
      fewest_gpus_(fewest_possible_gpus(unsplit_, certain_share_)),
      max_gpus_(limits.max_gpus),
      allowed_dp_(sizes_to_try(limits.dp, unsplit_.deployment.parallel.dp, {})),
      has_experts_(std::ranges::any_of(query.model->layers,
                                       [](const Layer& layer) { return layer.mlp.experts > 0; })),
      expert_width_(expert_width_to_divide(query)) {
  std::ranges::sort(allowed_dp_);
  const Parallel& flagged = unsplit_.deployment.parallel;
  for (const Count tp : sizes_to_try(limits.tp, flagged.tp, {1, 2, 3, 4, 5, 6, 7, 8, 16})) {
    const bool unusual = limits.tp.empty() && tp != flagged.tp && (tp & (tp - 1)) != 0;
    if (unusual && split_problem(*query.model, {.tp = tp})) continue;
    for (const Count pp : sizes_to_try(limits.pp, flagged.pp, {1, 2, 3, 4, 6, 8}))
      for (const Count dcp : sizes_to_try(limits.dcp, flagged.dcp, {1}))
        if (tp % dcp == 0) queue({tp, pp, dcp}, ceil_div(fewest_gpus_, tp * pp));
  }
}

void SplitWalk::queue(Shape shape, Count least_dp) {
  shape.dp = std::max<Count>(least_dp, 1);
  if (!allowed_dp_.empty()) {
    const auto allowed = std::ranges::lower_bound(allowed_dp_, least_dp);
    if (allowed == allowed_dp_.end()) return;
    shape.dp = *allowed;
  }
  if (shape.gpus() > max_gpus_) return;
  const auto order = [](const Shape& s) { return std::tuple(s.gpus(), s.pp, -s.tp, s.dcp); };
  shapes_.insert(std::ranges::upper_bound(shapes_, order(shape), std::greater(), order), shape);
}

std::optional<Count> SplitWalk::next_gpus() const {
  return shapes_.empty() ? std::nullopt : std::optional(shapes_.back().gpus());
}

std::optional<Count> SplitWalk::replicas_worth_trying(const Shape& shape,
                                                      const std::optional<Plan>& plan) const {
  if (plan && plan->fits) return std::nullopt;
  const auto& tpot_ms = unsplit_.query.tpot_ms;
  if (plan && plan->speed && tpot_ms && plan->speed->fixed_ms > *tpot_ms) return std::nullopt;
  // Replicas that share the experts each gain room as more are added, so every number that divides
  // the experts is worth a try: any within a node, and whole nodes beyond.
  if (has_experts_ && shape.dp == 1) return plan ? std::optional<Count>(2) : std::nullopt;
  if (has_experts_ && !plan) return 2 * std::bit_floor(static_cast<std::uint64_t>(shape.dp));
  if (plan && plan->deployment.parallel.expert_replicas > 1) {
    const Count node = unsplit_.query.gpu.gpus_per_node;
    Shape next = shape;
    for (++next.dp; next.gpus() <= max_gpus_; ++next.dp)
      if (expert_width_ % (next.tp * next.dp) == 0 &&
          (next.gpus() < node || next.gpus() % node == 0))
        return next.dp;
    return std::nullopt;
  }
  if (!plan || plan->capacity.low == 0) return std::nullopt;
  return std::max(shape.dp + 1,
                  ceil_div(times(*plan->query.conversations, shape.dp), plan->capacity.low));
}

std::optional<Plan> SplitWalk::step() {
  const Shape shape = shapes_.back();
  shapes_.pop_back();
  const Parallel& flagged = unsplit_.deployment.parallel;
  Query query = unsplit_.query;
  query.tp = unless_settled(shape.tp, flagged.tp);
  query.pp = unless_settled(shape.pp, flagged.pp);
  query.dp = unless_settled(shape.dp, flagged.dp);
  query.dcp = unless_settled(shape.dcp, flagged.dcp);
  const bool split = query.tp || query.pp || query.dp || query.dcp;
  std::optional<Plan> plan;
  try {
    plan = split ? with_even_experts(evaluate_if_it_fits(query, certain_share_), expert_width_)
                 : unsplit_;
    accepted_ = true;
  } catch (const InputError& error) {
    if (!rejection_) rejection_ = error.what();
  }
  if (plan && plan->deployment.refused_at_any_split())
    shapes_.clear();
  else if (const auto replicas = replicas_worth_trying(shape, plan))
    queue(shape, *replicas);
  return plan;
}

}  // namespace kvplan
