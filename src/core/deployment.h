#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/pages.h"
#include "core/sharding.h"

namespace kvplan {

// Where one GPU's memory goes: total = outside + budget, budget = weights + overhead + pool.
struct Ledger {
  struct Line {
    std::string label;  // "activations"; stable, since baselines name it
    Bytes bytes = 0;
    bool estimated = true;
  };
  std::optional<Bytes> total_bytes;
  std::string outside_label;  // "outside vLLM's 92%"
  Bytes weights_bytes = 0;    // as loaded
  std::vector<Line> overhead;
  Bytes pool_bytes = 0;  // negative by the shortfall, where the rest is over the budget
  Bytes pool_low_bytes = 0;
  Bytes pool_high_bytes = 0;

  Bytes overhead_bytes() const;
  Bytes budget_bytes() const { return plus(weights_bytes, overhead_bytes(), pool_bytes); }
};

// What an engine makes of a pool of one size, for one replica.
struct Allocation {
  struct Cap {
    std::string name;  // completes "limited by ...": "--max-num-seqs 256"
    Count conversations = 0;
  };
  std::vector<Pool> pools;             // a conversation needs room in each
  std::vector<Cap> caps;               // limits other than memory
  std::optional<std::string> refusal;  // why it would not start, and the flag to change
  std::optional<Tokens> logged_tokens;
  std::optional<double> logged_concurrency;
};

// An engine's answer to a Query, on the tightest GPU.
struct Deployment {
  std::shared_ptr<const Model> model;  // as served: flags can change its weights
  Tokens context = 0;                  // of one conversation
  bool context_from_flags = false;
  std::optional<Tokens> length_limit;  // the most `context` may be: the length flag, or the model's
  CacheDtype dtype;
  Parallel parallel;
  Shard shard;
  Ledger ledger;
  Allocation expected, low, high;    // for the ledger's three pool sizes
  bool card_refused = false;         // no kernel of the engine runs this on the card, at any split
  bool shares_prefixes = false;      // whether a common prefix is stored once
  bool uses_host_memory = false;     // some weights stay in host memory, so no speed is given
  std::vector<std::string> command;  // launches it; empty for `ideal`
  std::vector<std::string> notes;    // whole sentences

  bool refused_as_too_long() const {
    return expected.refusal && context > length_limit.value_or(context);
  }
  // The server starts, but its flags allow less than the model does.
  bool turns_context_away() const {
    return refused_as_too_long() && !card_refused &&
           context <= model->context_before_yarn().value_or(context);
  }
  bool refused_at_any_split() const { return card_refused || refused_as_too_long(); }
};

}  // namespace kvplan
