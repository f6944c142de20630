// The textbook engine: all of the memory, no pages, no overhead and no caps.

#include <algorithm>

#include "core/cache.h"
#include "engines/engine.h"

namespace kvplan {

Deployment deploy_ideal(const Query& query) {
  if (!query.engine_args.empty())
    reject("the ideal engine takes no --engine-args; name the engine that they are for");
  const Model& model = *query.model;
  const double fraction = query.memory_fraction.value_or(1);
  Deployment result{.model = query.model,
                    .context = query.context.value_or(default_context(model)),
                    .length_limit = model.max_context,
                    .dtype = query.kv_dtype ? *query.kv_dtype : default_cache_dtype(model),
                    .parallel = {query.tp.value_or(1), query.pp.value_or(1), query.dp.value_or(1),
                                 query.dcp.value_or(1)},
                    .shares_prefixes = true};
  const auto stage_layers = stage_layer_counts(std::ssize(model.layers), result.parallel.pp,
                                               Leftovers::before_last_stage);

  std::optional<double> least_room;
  for (Shard& shard : shard_model(model, result.parallel, stage_layers)) {
    Ledger ledger{.total_bytes = query.gpu.memory_bytes,
                  .outside_label = fmt::format("outside the {:g}% in use", 100 * fraction),
                  .weights_bytes = shard.weights_bytes};
    settle_pool(ledger, query, scaled(query.gpu.memory_bytes.value_or(0), fraction), 0, 0);
    const Pool pool{.usable_bytes = std::max<Bytes>(0, ledger.pool_bytes),
                    .groups = exact_groups(shard.layers, result.dtype, result.parallel.dcp)};
    const double room =
        ratio(ledger.pool_bytes, std::max<Bytes>(1, pool.conversation_bytes(result.context)));
    if (least_room && room >= *least_room) continue;
    least_room = room;
    result.shard = std::move(shard);
    result.ledger = std::move(ledger);
    result.expected = result.low = result.high = {.pools = {pool}};
  }
  return result;
}

}  // namespace kvplan
