#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "core/units.h"

namespace kvplan {

// What a column or key of a trace holds.
struct TraceField {
  enum Role { input, output, total };
  Role role = total;
  bool vague = false;  // "input" gives way to "input_tokens"
};

// Letter case, spaces and punctuation do not matter.
std::optional<TraceField> trace_field(std::string_view name);

// A comment, or the fence of a pasted Markdown block.
bool is_trace_remark(std::string_view line);

// A whole number of tokens, as programs and spreadsheets write it: 8192, 8,192, 8192.0, 8k.
Tokens parse_token_cell(std::string_view text);

// Picks the fields that give a conversation's length from those of a header or a JSON row.
class TraceLayout {
 public:
  void offer(TraceField field, std::size_t position);
  bool empty() const { return !slots_[0] && !slots_[1] && !slots_[2]; }
  bool complete() const { return has_parts() || slots_[TraceField::total]; }

  // Input and output, or the total alone. Throws InputError where they are missing or ambiguous.
  struct Positions {
    std::size_t first = 0;
    std::optional<std::size_t> second;
  };
  Positions positions() const;

 private:
  struct Slot {
    std::size_t position = 0;
    bool vague = false;
    bool contested = false;
  };
  bool has_parts() const { return slots_[TraceField::input] && slots_[TraceField::output]; }
  std::size_t position_of(TraceField::Role role) const;

  std::array<std::optional<Slot>, 3> slots_;
};

}  // namespace kvplan
