#pragma once

#include <memory>

#include "verify/filling.h"

namespace kvplan {

// Reads one part of a batch of conversations. Making one takes its working memory and loads its
// kernels, which must happen before the card is filled.
class Pass {
 public:
  struct Check {
    Count rows = 0;
    double max_error = 0;
  };

  virtual ~Pass() = default;
  // For a batch no larger than it was made for.
  virtual void prepare(const Slots& slots, Count batch) = 0;
  // Over the layer at this offset in each slot.
  virtual void launch(Bytes offset) = 0;
  // Of the results since the last check, which it then spoils so that they cannot pass twice.
  virtual Check check() = 0;
};

// Checks rows of its first and last layers, for which the reference may read `checked_elements`.
std::unique_ptr<Pass> make_attention_pass(const Bench& bench, const Part& part, Count batch,
                                          Count checked_elements);
std::unique_ptr<Pass> make_plain_pass(const Bench& bench, const Part& part, Count batch);

}  // namespace kvplan
