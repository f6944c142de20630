#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sources/trace_fields.h"

namespace kvplan {

// Reads the rows of a JSON Lines trace. It steps over the values that it does not need: block
// hashes and prompts are most of such a file, and a full parser takes seconds over them.
class JsonTrace {
 public:
  Tokens row(std::string_view line);

 private:
  struct Key {
    std::string name;
    std::optional<TraceField> field;
  };
  void read_object(std::string_view& rest, TraceLayout& layout, bool outermost);
  std::optional<TraceField> field_of(std::string_view name);

  std::vector<Key> keys_;                 // the last row's, which the next will likely repeat
  std::vector<std::string_view> values_;  // this row's so far
};

}  // namespace kvplan
