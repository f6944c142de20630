#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/cache.h"
#include "core/deployment.h"
#include "core/query.h"
#include "core/speed.h"

namespace kvplan {

// Counts are for steady decode, over all replicas.
struct Capacity {
  Count conversations = 0;
  Count low = 0;  // a yes or no is judged on this
  Count high = 0;
  Count by_memory = 0;  // before any cap
  std::string limited_by;
};

// With real lengths: the counts that one length would give.
struct TrafficCounts {
  Tokens mean_tokens = 0;
  Tokens longest_tokens = 0;
  Count at_mean = 0;
  Count at_longest = 0;
};

// One change to the query, and what then fits.
struct Change {
  std::string options;  // "--kv-dtype fp8"
  Count conversations = 0;
};

// The answer to one Query.
struct Plan {
  enum class Question { how_many, how_long, whether };
  Question question = Question::how_many;
  Query query;
  Deployment deployment;
  CacheSize cache;  // one conversation, whole model
  Bytes bytes_per_token = 0;
  Capacity capacity;
  bool fits = false;
  std::optional<Speed> speed;

  // Set by with_details().
  std::vector<std::string> notes;
  std::optional<double> headroom;     // the share of the low pool that query.conversations leave
  std::optional<Tokens> max_context;  // for query.conversations, or else for one
  std::optional<Count> ideal_conversations;
  std::optional<TrafficCounts> traffic;

  // Set by advise(): remedies where it does not fit, else ways to fit more.
  std::vector<Change> changes;
};

}  // namespace kvplan
