#include "sources/trace_json.h"

#include <algorithm>
#include <array>

#include "core/errors.h"
#include "core/text.h"

namespace kvplan {
namespace {

[[noreturn]] void reject_json_row() {
  reject("not one whole JSON object; a trace has one a line, as `jq -c` writes them");
}

void skip_json_space(std::string_view& rest) {
  while (!rest.empty() && (rest.front() == ' ' || rest.front() == '\t')) rest.remove_prefix(1);
}

bool take_json_mark(std::string_view& rest, char mark) {
  skip_json_space(rest);
  if (!rest.starts_with(mark)) return false;
  rest.remove_prefix(1);
  return true;
}

// After the opening quote. Escapes stay as written.
std::string_view take_json_string(std::string_view& rest) {
  for (std::size_t end = rest.find('"'); end != std::string_view::npos;
       end = rest.find('"', end + 1)) {
    const std::string_view text = rest.substr(0, end);
    const std::size_t backslashes = end - (text.find_last_not_of('\\') + 1);
    if (backslashes % 2 != 0) continue;
    rest.remove_prefix(end + 1);
    return text;
  }
  reject_json_row();
}

constexpr auto kJsonStructure = [] {
  std::array<bool, 256> table{};
  for (const unsigned char c : std::string_view("\"[]{}")) table[c] = true;
  return table;
}();

// After the opening bracket.
void skip_json_container(std::string_view& rest) {
  for (Count depth = 1; depth > 0;) {
    const auto* next =
        std::ranges::find_if(rest, [](unsigned char c) { return kJsonStructure[c]; });
    if (next == rest.end()) reject_json_row();
    rest.remove_prefix(next - rest.begin() + 1);
    if (*next == '"')
      take_json_string(rest);
    else
      depth += *next == '[' || *next == '{' ? 1 : -1;
  }
}

std::string_view take_json_value(std::string_view& rest) {
  if (take_json_mark(rest, '"')) return take_json_string(rest);
  const std::string_view start = rest;
  if (take_json_mark(rest, '[') || take_json_mark(rest, '{'))
    skip_json_container(rest);
  else
    while (!rest.empty() && rest.front() != ',' && rest.front() != '}') rest.remove_prefix(1);
  return start.substr(0, start.size() - rest.size());
}

}  // namespace

std::optional<TraceField> JsonTrace::field_of(std::string_view name) {
  if (keys_.size() <= values_.size()) keys_.resize(values_.size() + 1);
  Key& key = keys_[values_.size()];
  if (key.name != name) key = {std::string(name), trace_field(name)};
  return key.field;
}

void JsonTrace::read_object(std::string_view& rest, TraceLayout& layout, bool outermost) {
  if (take_json_mark(rest, '}')) return;
  do {
    if (!take_json_mark(rest, '"')) reject_json_row();
    const std::string_view name = take_json_string(rest);
    if (!take_json_mark(rest, ':')) reject_json_row();
    // OpenAI-style responses keep their counts one level down.
    if (outermost && name == "usage" && take_json_mark(rest, '{')) {
      read_object(rest, layout, false);
      continue;
    }
    if (const auto field = field_of(name)) layout.offer(*field, values_.size());
    values_.push_back(take_json_value(rest));
  } while (take_json_mark(rest, ','));
  if (!take_json_mark(rest, '}')) reject_json_row();
}

Tokens JsonTrace::row(std::string_view line) {
  values_.clear();
  TraceLayout layout;
  if (!take_json_mark(line, '{')) reject_json_row();
  read_object(line, layout, true);
  take_json_mark(line, ',');
  if (!trimmed(line).empty()) reject_json_row();
  const auto [first, second] = layout.positions();
  return parse_token_cell(trimmed(values_[first])) +
         (second ? parse_token_cell(trimmed(values_[*second])) : 0);
}

}  // namespace kvplan
