#include "planning/capacity.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/search.h"
#include "planning/risk.h"

namespace kvplan {
namespace {

// A pool once the shared prefix is stored in it.
class PoolUse {
 public:
  PoolUse(const Pool& pool, const Query& query, const Deployment& deployment)
      : pool_(pool),
        query_(query),
        risk_(query.risk /
              static_cast<double>(std::max<std::size_t>(1, deployment.expected.pools.size())) /
              static_cast<double>(deployment.parallel.dp)),
        context_(deployment.context),
        prefix_(deployment.shares_prefixes ? query.shared_prefix : 0),
        free_bytes_(std::max<Bytes>(0, pool.usable_bytes - pool.prefix_bytes(prefix_))) {}

  Count conversations() const {
    if (!query_.lengths || own_bytes(context_) == 0) return conversations_of(context_);
    return free_bytes_ > 0 ? count_at_risk(demands(), free_bytes_, risk_) : 0;
  }

  Count conversations_of(Tokens length) const {
    const Bytes bytes = own_bytes(length);
    return bytes == 0 ? kUnboundedCount : free_bytes_ / bytes;
  }

  double headroom(Count wanted) const {
    if (pool_.usable_bytes <= 0) return -1;
    const auto used_bytes = query_.lengths ? bytes_at_risk(demands(), wanted, free_bytes_, risk_)
                                           : times(wanted, own_bytes(context_));
    if (used_bytes) return ratio(free_bytes_ - *used_bytes, pool_.usable_bytes);
    const Count count = conversations();
    return count == 0 ? -1 : std::min(0.0, 1 - ratio(wanted, count));
  }

 private:
  // The newest token is always a conversation's own.
  Bytes own_bytes(Tokens length) const {
    const Bytes bytes = pool_.conversation_bytes(length);
    return prefix_ == 0 ? bytes : bytes - pool_.prefix_bytes(std::min(prefix_, length - 1));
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
  double risk_;  // this pool's part of it: any pool of any replica may be the one to overflow
  Tokens context_;
  Tokens prefix_;
  Bytes free_bytes_;
};

// For one replica.
struct Limit {
  Count conversations = kUnboundedCount;
  Count by_memory = kUnboundedCount;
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
  if (allocation.refusal)
    limit.lower_to(
        0, deployment.refused_as_too_long() ? "the context limit" : "the engine's start-up check");
  return limit;
}

Count count_within_tpot(const Query& query, const Deployment& deployment, Count most) {
  const Tokens length = typical_length(query, deployment.context);
  require_speed(deployment, query.gpu, "--tpot");
  const auto quick_enough = [&](Count count) {
    const Count all = times(count, deployment.parallel.dp);
    return decode_speed(deployment, query.gpu, all, length)->expected_ms <= *query.tpot_ms;
  };
  return most > 0 && quick_enough(1) ? largest_passing(2, most, quick_enough).value_or(1) : 0;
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

Count count_at_low_end(const Query& query, const Deployment& deployment) {
  return times(tightest_limit(deployment.low, query, deployment).conversations,
               deployment.parallel.dp);
}

std::optional<double> pool_headroom(const Query& query, const Deployment& deployment) {
  if (!query.conversations || deployment.low.pools.empty()) return std::nullopt;
  const Count wanted = ceil_div(*query.conversations, deployment.parallel.dp);
  double headroom = 1;
  for (const Pool& pool : deployment.low.pools)
    headroom = std::min(headroom, PoolUse(pool, query, deployment).headroom(wanted));
  return headroom;
}

Tokens guess_longest_context(const Query& query, const Deployment& deployment) {
  const Count wanted = ceil_div(query.conversations.value_or(1), deployment.parallel.dp);
  Tokens longest = std::min(kMaxTokens, deployment.length_limit.value_or(kMaxTokens));
  for (const Pool& pool : deployment.low.pools) {
    const PoolUse use(pool, query, deployment);
    const auto holds = [&](Tokens length) { return use.conversations_of(length) >= wanted; };
    longest = largest_passing(1, longest, holds).value_or(0);
  }
  return longest;
}

Tokens usual_longest(const Query& query) {
  Count all = 0;
  for (const Lengths::Bin& bin : query.lengths->bins) all += bin.conversations;
  auto usual = query.lengths->bins.rbegin();
  for (Count longer = usual->conversations; ratio(longer, all) <= query.risk;)
    longer += (++usual)->conversations;
  return usual->tokens;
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
