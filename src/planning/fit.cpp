#include "planning/fit.h"

#include <algorithm>

#include "core/search.h"
#include "core/text.h"
#include "engines/engine.h"
#include "planning/capacity.h"
#include "planning/notes.h"

namespace kvplan {
namespace {

std::optional<Count> ideal_count(const Plan& plan) {
  if (plan.query.engine->name == "ideal" || !plan.query.gpu.memory_bytes) return std::nullopt;
  const Deployment& deployment = plan.deployment;
  const Parallel& parallel = deployment.parallel;
  if (parallel.expert_replicas > 1 || plan.query.kv_pool_bytes) return std::nullopt;
  const auto ideal = try_evaluate({.model = deployment.model,
                                   .gpu = plan.query.gpu,
                                   .engine = std::make_shared<EngineRules>(),
                                   .context = deployment.context,
                                   .kv_dtype = deployment.dtype,
                                   .tp = parallel.tp,
                                   .pp = parallel.pp,
                                   .dp = parallel.dp,
                                   .dcp = parallel.dcp,
                                   .lengths = plan.query.lengths,
                                   .risk = plan.query.risk,
                                   .shared_prefix = plan.query.shared_prefix});
  return ideal ? std::optional(ideal->capacity.conversations) : std::nullopt;
}

TrafficCounts traffic_counts(const Plan& plan) {
  const auto count_at = [&](Tokens length) {
    Query uniform = plan.query;
    uniform.lengths.reset();
    Deployment deployment = plan.deployment;
    deployment.context = length;
    return count_capacity(uniform, deployment).conversations;
  };
  const Tokens mean = typical_length(plan.query, plan.deployment.context);
  const Tokens longest = std::min(plan.query.lengths->bins.back().tokens, plan.deployment.context);
  return {mean, longest, count_at(mean), count_at(longest)};
}

}  // namespace

Deployment deploy_for_traffic(const Query& query) {
  Deployment deployment = deploy(query);
  if (!query.lengths || query.context || deployment.context_from_flags) return deployment;
  Query sized = query;
  sized.context = query.lengths->bins.back().tokens;
  if (query.engine->name != "ideal")
    sized.context = std::min(*sized.context, deployment.length_limit.value_or(kMaxTokens));
  return deploy(sized);
}

Plan evaluate(const Query& query, Deployment&& deployed) {
  if (query.shared_prefix >= deployed.context)
    reject("--shared-prefix {} leaves nothing of a context of {}, which includes the prefix",
           with_commas(query.shared_prefix), counted(deployed.context, "token"));
  Plan plan{.question = query.conversations ? Plan::Question::whether : Plan::Question::how_many,
            .query = query,
            .deployment = std::move(deployed)};
  const Deployment& deployment = plan.deployment;
  plan.cache = cache_size(deployment.model->layers, deployment.context, deployment.dtype);
  plan.bytes_per_token = bytes_per_token(deployment.model->layers, deployment.dtype);
  plan.capacity = count_capacity(query, deployment);
  plan.fits = plan.capacity.low >= query.conversations.value_or(1);
  if (const Count load = query.conversations.value_or(plan.capacity.conversations); load > 0)
    plan.speed =
        decode_speed(deployment, query.gpu, load, typical_length(query, deployment.context));
  return plan;
}

Plan evaluate(const Query& query) { return evaluate(query, deploy_for_traffic(query)); }

std::optional<Plan> try_evaluate(const Query& query) {
  try {
    return evaluate(query);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

std::optional<Tokens> longest_context(Query query, const Deployment& deployment) {
  query.lengths.reset();
  const Tokens most = std::min(kMaxTokens, deployment.length_limit.value_or(kMaxTokens));
  const Tokens guess = guess_longest_context(query, deployment);
  return largest_passing(query.shared_prefix + 1, most, guess, [&](Tokens context) {
    query.context = context;
    const auto plan = try_evaluate(query);
    return plan && plan->fits;
  });
}

Plan with_details(Plan plan) {
  if (plan.question != Plan::Question::how_long)
    plan.max_context = longest_context(plan.query, plan.deployment);
  plan.headroom = pool_headroom(plan.query, plan.deployment);
  plan.ideal_conversations = ideal_count(plan);
  if (plan.query.lengths) plan.traffic = traffic_counts(plan);
  plan.notes = plan_notes(plan);
  return plan;
}

Plan fit(const Query& query) {
  Deployment first = deploy_for_traffic(query);
  if (!query.conversations || query.context || query.lengths || first.context_from_flags)
    return with_details(evaluate(query, std::move(first)));

  Query sized = query;
  sized.context = longest_context(query, first);
  Plan plan = evaluate(sized);
  plan.question = Plan::Question::how_long;
  plan.max_context = sized.context;
  if (!sized.context) {  // The limit to name is the one that even the shortest context meets.
    sized.context = query.shared_prefix + 1;
    if (const auto shortest = try_evaluate(sized))
      plan.capacity.limited_by = shortest->capacity.limited_by;
  } else if (sized.context == plan.deployment.length_limit) {
    plan.capacity.limited_by = "the model's context limit";
  }
  return with_details(std::move(plan));
}

}  // namespace kvplan
