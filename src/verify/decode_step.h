#pragma once

#include <memory>
#include <vector>

#include "verify/pass.h"

namespace kvplan {

// Every layer's read of the cache for one batch, and a pass over the weights.
class DecodeStep {
 public:
  struct Result {
    Pass::Check check;  // of the timed launches themselves
    MeasuredSpeed speed;
  };

  // Takes working memory for up to `conversations`, or as many as the limits allow.
  DecodeStep(const Bench& bench, const Layout& layout, Count conversations);

  // Times a pure read, each part and the whole step. The filling must hold a conversation.
  Result run(const Filling& filling);

 private:
  Timing time(const Filling& filling, std::string_view stage, Bytes bytes,
              const std::function<void()>& launches) const;
  void read(std::span<const Slab> slabs, Bytes most_bytes) const;
  Pass::Check check();

  const Bench& bench_;
  const Layout& layout_;
  Count max_batch_;
  std::vector<std::unique_ptr<Pass>> passes_;  // one for each part
};

// Reading this much leaves nothing from before in the L2 cache.
inline Bytes eviction_bytes(const CardInfo& card) { return 4 * card.l2_bytes; }

Bytes total_bytes(std::span<const Slab> slabs);

// The median and range of some samples, of which there is at least one.
Timing summarize(Bytes bytes, std::vector<double> samples_ms);

}  // namespace kvplan
