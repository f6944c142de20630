#pragma once

#include <span>
#include <string>
#include <vector>

#include "planning/compare.h"

namespace kvplan {

// Something in which the rows of a comparison can differ.
struct Dimension {
  const char* title;
  const char* label;  // how a value reads outside its column
  bool numeric;
  std::string (*value)(const ComparisonRow&);

  bool varies(const std::vector<ComparisonRow>& rows) const;
};
std::span<const Dimension> dimensions();

// "llama-3-8b, h100, tp 1, bf16 cache, 8,192 tokens, vLLM 0.19.0".
std::string what_is_common(const std::vector<ComparisonRow>& rows, bool with_context = true);

// For each row, what sets it apart from the others, its context aside: "GQA-8, fp8".
std::vector<std::string> row_labels(const std::vector<ComparisonRow>& rows);

}  // namespace kvplan
