#include "planning/baseline.h"

#include <algorithm>
#include <cmath>

#include "core/errors.h"
#include "core/text.h"
#include "planning/capacity.h"

namespace kvplan {
namespace {

// Baselines hold these names, so changing one is a new format.
constexpr const char* kPoolLine = "KV pool";
constexpr const char* kConversationLine = "one conversation";

// Calls `take` for each key under which the maps differ; an absent value is an empty one.
template <typename Value, typename Take>
void for_each_difference(const std::map<std::string, Value>& before,
                         const std::map<std::string, Value>& after, const Take& take) {
  std::map<std::string, std::pair<Value, Value>> both;
  for (const auto& [key, value] : before) both[key].first = value;
  for (const auto& [key, value] : after) both[key].second = value;
  for (const auto& [key, values] : both)
    if (values.first != values.second) take(key, values.first, values.second);
}

Drift drift_between(const Snapshot& before, const Snapshot& after, double max_drop) {
  Drift drift{before.conversations, after.conversations};
  const Count lost = before.conversations - after.conversations;
  drift.holds = lost <= 0 || ratio(lost, before.conversations) <= max_drop + 1e-12;
  for_each_difference(before.ledger, after.ledger, [&](const auto& line, Bytes was, Bytes is) {
    drift.moves.push_back({line, was, is});
  });
  for_each_difference(before.settings, after.settings,
                      [&](const auto& name, const auto& was, const auto& is) {
                        drift.settings.push_back({name, was, is});
                      });
  // A conversation's growth is paid once for each conversation.
  const auto weight = [&](const Drift::Move& move) {
    if (move.line == kPoolLine) return 0.0;
    const double bytes = std::abs(static_cast<double>(move.after_bytes - move.before_bytes));
    return move.line == kConversationLine ? bytes * static_cast<double>(before.conversations)
                                          : bytes;
  };
  std::ranges::sort(drift.moves, {},
                    [&](const Drift::Move& move) { return std::pair(-weight(move), move.line); });
  return drift;
}

}  // namespace

Snapshot take_snapshot(const std::string& name, const Plan& plan) {
  const Deployment& deployment = plan.deployment;
  const Ledger& ledger = deployment.ledger;
  const Parallel& parallel = deployment.parallel;
  const Query& query = plan.query;
  Snapshot snapshot{printable(name), plan.capacity.low};
  snapshot.settings = {
      {"model", printable(deployment.model->name)},
      {"gpu", printable(query.gpu.title)},
      {"engine", std::string(trimmed(query.engine->name + ' ' + query.engine->version))},
      {"context", std::to_string(deployment.context)},
      {"kv-dtype", deployment.dtype.name},
      {"split", fmt::format("tp {} pp {} dp {} dcp {}", parallel.tp, parallel.pp, parallel.dp,
                            parallel.dcp)},
      {"limit", plan.capacity.limited_by}};
  if (query.shared_prefix > 0 && deployment.shares_prefixes)
    snapshot.settings["shared-prefix"] = std::to_string(query.shared_prefix);
  if (query.lengths) {
    snapshot.settings["risk"] = fmt::format("{:g}", query.risk);
    snapshot.settings["mean length"] = std::to_string(typical_length(query, deployment.context));
  }

  snapshot.ledger = {{"weights", ledger.weights_bytes}, {kPoolLine, ledger.pool_low_bytes}};
  if (ledger.total_bytes && !query.kv_pool_bytes) {
    snapshot.ledger["GPU memory"] = *ledger.total_bytes;
    snapshot.ledger["outside the engine's budget"] = *ledger.total_bytes - ledger.budget_bytes();
  }
  snapshot.ledger["margin of the estimate"] = ledger.pool_bytes - ledger.pool_low_bytes;
  for (const Ledger::Line& line : ledger.overhead) snapshot.ledger[line.label] += line.bytes;
  for (const Pool& pool : deployment.low.pools)
    snapshot.ledger[kConversationLine] += pool.conversation_bytes(deployment.context);
  std::erase_if(snapshot.ledger, [](const auto& line) { return line.second == 0; });
  return snapshot;
}

BaselineComparison compare_with_baseline(const Baseline& baseline, const Baseline& present,
                                         double max_drop) {
  std::map<std::string_view, const Snapshot*> unmatched;
  for (const Snapshot& snapshot : baseline) unmatched[snapshot.name] = &snapshot;
  BaselineComparison comparison{max_drop};
  for (const Snapshot& snapshot : present) {
    const auto saved = unmatched.extract(snapshot.name);
    comparison.drifts.push_back(saved ? drift_between(*saved.mapped(), snapshot, max_drop)
                                      : Drift{.after = snapshot.conversations});
  }
  if (unmatched.size() == baseline.size())
    reject("it holds none of these checks, so nothing could fail; write it with --save-baseline");
  for (const auto& entry : unmatched) comparison.removed.emplace_back(entry.first);
  for (Drift& drift : comparison.drifts)
    if (!drift.before) drift.holds = comparison.removed.empty();
  return comparison;
}

}  // namespace kvplan
