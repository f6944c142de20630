#include "planning/capacity.h"

#include <algorithm>
#include <cmath>

#include "core/errors.h"
#include "planning/risk.h"
#include "planning/search.h"

namespace kvplan {
namespace {

constexpr Count kUnlimited = Count{1} << 40;

// A pool once the shared prefix is stored in it.
class PoolUse {
 public:
  PoolUse(const Pool& pool, const Query& query, const Deployment& deployment)
      : pool_(pool),
        query_(query),
        risk_(query.risk * ratio(1, std::max<Count>(1, std::ssize(deployment.expected.pools)))),
        context_(deployment.context),
        prefix_(deployment.shares_prefixes ? query.shared_prefix : 0),
        free_bytes_(std::max<Bytes>(0, pool.usable_bytes - pool.prefix_bytes(prefix_))) {}

  Count conversations(Bytes withheld_bytes = 0) const {
    const Bytes room_bytes = std::max<Bytes>(0, free_bytes_ - withheld_bytes);
    if (own_bytes(context_) == 0) return kUnlimited;
    if (!query_.lengths) return room_bytes / own_bytes(context_);
    return room_bytes > 0 ? count_at_risk(demands(), room_bytes, risk_) : 0;
  }

  double headroom(Count wanted) const {
    if (pool_.usable_bytes <= 0) return -1;
    if (query_.lengths && conversations() >= wanted) {
      constexpr Count kSteps = 1000;
      const auto spare = [&](Count n) {
        return conversations(pool_.usable_bytes / kSteps * n) >= wanted;
      };
      return ratio(largest_passing(0, kSteps, spare).value_or(0), kSteps);
    }
    if (query_.lengths) return 1 - ratio(wanted, std::max<Count>(1, conversations())) - 1e-9;
    return ratio(free_bytes_ - times(wanted, own_bytes(context_)), pool_.usable_bytes);
  }

 private:
  // The newest token is always a conversation's own.
  Bytes own_bytes(Tokens length) const {
    return pool_.conversation_bytes(length) - pool_.prefix_bytes(std::min(prefix_, length - 1));
  }

  std::vector<Demand> demands() const {
    std::vector<Demand> result;
    for (const Lengths::Bin& bin : query_.lengths->bins) {
      const Bytes bytes = own_bytes(std::clamp<Tokens>(bin.tokens, 1, context_));
      if (result.empty() || result.back().bytes != bytes) result.push_back({bytes, 0});
      result.back().conversations += bin.conversations;
    }
    if (prefix_ > 0) std::ranges::sort(result, {}, &Demand::bytes);
    return result;
  }

  const Pool& pool_;
  const Query& query_;
  double risk_;  // this pool's part of it
  Tokens context_;
  Tokens prefix_;
  Bytes free_bytes_;
};

// For one replica.
struct Limit {
  Count conversations = kUnlimited;
  Count by_memory = kUnlimited;
  std::string name;

  void lower_to(Count count, const std::string& cause) {
    if (count >= conversations) return;
    conversations = count;
    name = cause;
  }
};

Limit tightest_limit(const Allocation& allocation, const Query& query,
                     const Deployment& deployment) {
  Limit limit;
  if (allocation.pools.empty() || deployment.ledger.pool_bytes <= 0)
    limit.lower_to(0, "GPU memory");
  for (const Pool& pool : allocation.pools)
    limit.lower_to(PoolUse(pool, query, deployment).conversations(), pool.name);
  limit.by_memory = limit.conversations;
  for (const Allocation::Cap& cap : allocation.caps) limit.lower_to(cap.conversations, cap.name);
  if (allocation.refusal) {
    const bool too_long = deployment.context > deployment.length_limit.value_or(deployment.context);
    limit.lower_to(0, too_long ? "the context limit" : "the engine's start-up check");
  }
  return limit;
}

Count count_within_tpot(const Query& query, const Deployment& deployment, Count most) {
  const Tokens length = typical_length(query, deployment.context);
  if (deployment.uses_host_memory)
    reject("--tpot cannot be judged while weights are in host memory");
  if (!decode_speed(deployment, query.gpu, 1, length))
    reject("--tpot needs the GPU's bandwidth; use a --gpu preset that has bandwidth_gb_s");
  const auto quick_enough = [&](Count count) {
    const Count all = times(count, deployment.parallel.dp);
    return decode_speed(deployment, query.gpu, all, length)->expected_ms <= *query.tpot_ms;
  };
  return largest_passing(1, most, quick_enough).value_or(0);
}

}  // namespace

Capacity count_capacity(const Query& query, const Deployment& deployment) {
  Limit expected = tightest_limit(deployment.expected, query, deployment);
  const bool exact = deployment.ledger.pool_low_bytes == deployment.ledger.pool_high_bytes &&
                     deployment.low.refusal == deployment.high.refusal;
  Limit low = exact ? expected : tightest_limit(deployment.low, query, deployment);
  Limit high = exact ? expected : tightest_limit(deployment.high, query, deployment);
  if (query.tpot_ms) {
    const Count quick =
        count_within_tpot(query, deployment, std::max(expected.conversations, high.conversations));
    for (Limit* limit : {&expected, &low, &high})
      limit->lower_to(quick, fmt::format("--tpot {:g}ms", *query.tpot_ms));
  }
  const Count replicas = deployment.parallel.dp;
  return {.conversations = times(expected.conversations, replicas),
          .low = times(std::min(low.conversations, expected.conversations), replicas),
          .high = times(std::max(high.conversations, expected.conversations), replicas),
          .by_memory = times(expected.by_memory, replicas),
          .limited_by = expected.name};
}

std::optional<double> pool_headroom(const Query& query, const Deployment& deployment) {
  if (!query.conversations || deployment.low.pools.empty()) return std::nullopt;
  const Count wanted = ceil_div(*query.conversations, deployment.parallel.dp);
  double headroom = 1;
  for (const Pool& pool : deployment.low.pools)
    headroom = std::min(headroom, PoolUse(pool, query, deployment).headroom(wanted));
  return headroom;
}

Tokens typical_length(const Query& query, Tokens context) {
  if (!query.lengths) return context;
  Count tokens = 0;
  Count conversations = 0;
  for (const Lengths::Bin& bin : query.lengths->bins) {
    tokens = plus(tokens, times(std::min(bin.tokens, context), bin.conversations));
    conversations += bin.conversations;
  }
  return std::max<Tokens>(1, ceil_div(tokens, conversations));
}

}  // namespace kvplan
