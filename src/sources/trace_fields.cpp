#include "sources/trace_fields.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <string>

#include "core/errors.h"
#include "core/text.h"

namespace kvplan {
namespace {

constexpr std::size_t kMaxNumberBytes = 64;

bool is_all_digits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) { return c >= '0' && c <= '9'; });
}

// "8,192" and "8 192" without their separators; anything else unchanged.
std::string without_grouping(std::string_view text) {
  for (const std::string_view mark : {",", " ", "'", "_", "\u00a0", "\u202f", "\u2019"}) {
    std::string_view head = text;
    std::string groups;
    while (head.size() > mark.size() + 3 && head.substr(0, head.size() - 3).ends_with(mark)) {
      groups.insert(0, head.substr(head.size() - 3));
      head.remove_suffix(mark.size() + 3);
    }
    if (head.size() <= 3 && !head.starts_with('0') && is_all_digits(head) && is_all_digits(groups))
      return std::string(head) + groups;
  }
  return std::string(text);
}

Tokens parse_unusual_cell(std::string_view text) {
  if (text.empty()) reject("a token count is empty; fill it in or remove the row");
  if (text.size() > kMaxNumberBytes) reject("{} is too long for a token count", in_quotes(text));
  std::string_view whole = text;
  if (const std::size_t point = text.find_last_of(".,"); point != std::string_view::npos) {
    const std::string_view fraction = text.substr(point + 1);
    const bool like_thousands = fraction.size() == 3 && is_all_digits(fraction);
    if (like_thousands && text[point] == '.' && point <= 3)
      reject("{} could be thousands or a fraction; write token counts as plain digits",
             in_quotes(text));
    const bool zeros = fraction.find_first_not_of('0') == std::string_view::npos;
    if (zeros && (!like_thousands || text[point] == '.')) whole = text.substr(0, point);
  }
  const std::string plain = lower_case(without_grouping(whole));
  if (plain.ends_with('k') || plain.ends_with('m')) return parse_tokens(plain);
  double value = 0;
  const auto [end, error] = std::from_chars(plain.data(), plain.data() + plain.size(), value);
  if (error != std::errc() || end != plain.data() + plain.size() || value < 0 ||
      value != std::floor(value))
    reject("{} is not a whole number of tokens; correct it or remove the row", in_quotes(text));
  if (value > static_cast<double>(kMaxTokens))
    reject("{} is over the limit of {} tokens", in_quotes(text), with_commas(kMaxTokens));
  return static_cast<Tokens>(value);
}

}  // namespace

std::optional<TraceField> trace_field(std::string_view name) {
  std::string letters;
  for (const unsigned char c : name)
    if (std::isalnum(c) != 0) letters += static_cast<char>(std::tolower(c));
  std::string_view stem = letters;
  if (stem.starts_with("num")) stem.remove_prefix(3);
  bool counts = false;
  for (const std::string_view unit :
       {"tokens", "tokencount", "token", "lengths", "length", "lens", "len"}) {
    if (!stem.ends_with(unit)) continue;
    stem.remove_suffix(unit.size());
    counts = true;
  }
  if (is_one_of(stem, {"input", "prompt", "context", "request", "prefill", "isl"}))
    return TraceField{TraceField::input, !counts};
  if (is_one_of(stem, {"output", "generated", "completion", "response", "decode", "osl"}))
    return TraceField{TraceField::output, !counts};
  if (counts && is_one_of(stem, {"total", "conversation", "sequence", "seq", ""}))
    return TraceField{TraceField::total, stem.empty()};
  return std::nullopt;
}

bool is_trace_remark(std::string_view line) {
  return line == "#" || line.starts_with("# ") || line.starts_with("//") || line.starts_with("```");
}

Tokens parse_token_cell(std::string_view text) {
  Tokens tokens = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), tokens);
  const bool plain = error == std::errc() && end == text.data() + text.size();
  return plain && tokens >= 0 && tokens <= kMaxTokens ? tokens : parse_unusual_cell(text);
}

void TraceLayout::offer(TraceField field, std::size_t position) {
  std::optional<Slot>& slot = slots_[field.role];
  if (!slot || (slot->vague && !field.vague))
    slot = Slot{position, field.vague};
  else if (slot->vague == field.vague)
    slot->contested = true;
}

std::size_t TraceLayout::position_of(TraceField::Role role) const {
  constexpr std::array kRoles = {"input", "output", "total"};
  if (slots_[role]->contested)
    reject("two fields could hold the {} tokens; rename or remove one", kRoles[role]);
  return slots_[role]->position;
}

TraceLayout::Positions TraceLayout::positions() const {
  const auto& [input, output, total] = slots_;
  const auto named = [](const std::optional<Slot>& slot) { return slot && !slot->vague; };
  if (has_parts() && ((named(input) && named(output)) || !total))
    return {position_of(TraceField::input), position_of(TraceField::output)};
  // Beside "input_tokens", a bare "tokens" could as well be the output.
  if (named(total) || (total && !named(input) && !named(output)))
    return {position_of(TraceField::total), std::nullopt};
  std::string_view problem = "no field is named as a token count";
  if (input) problem = "there are input tokens but no output tokens, which take cache too";
  if (output) problem = "there are output tokens but no input tokens";
  reject("{}; name the fields input_tokens and output_tokens, or one total_tokens", problem);
}

}  // namespace kvplan
