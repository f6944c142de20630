#include "sources/config/name_pattern.h"

#include <cctype>

namespace kvplan {

NameMatcher::NameMatcher(std::string_view name) : end_(Places{1} << name.size()) {
  for (std::size_t at = 0; at < name.size(); ++at)
    before_letter_[static_cast<unsigned char>(name[at])] |= Places{1} << at;
}

std::optional<bool> NameMatcher::matches(std::string_view pattern) {
  rest_ = pattern;
  understood_ = true;
  const Places reached = after_alternatives(1);
  return understood_ && rest_.empty() ? std::optional(reached != 0) : std::nullopt;
}

bool NameMatcher::skip(std::string_view syntax) {
  const bool found = rest_.starts_with(syntax);
  if (found) rest_.remove_prefix(syntax.size());
  return found;
}

char NameMatcher::take() {
  understood_ &= !rest_.empty();
  if (rest_.empty()) return ' ';
  const char letter = rest_[0];
  rest_.remove_prefix(1);
  return letter;
}

NameMatcher::Places NameMatcher::before_range(char first, char last) const {
  Places places = 0;
  for (std::size_t code = static_cast<unsigned char>(first);
       code <= static_cast<unsigned char>(last); ++code)
    places |= before_letter_[code];
  return places;
}

NameMatcher::Places NameMatcher::before_escaped() {
  const char letter = take();
  if (letter == 'd') return before_range('0', '9');
  if (letter == 'w') return (end_ - 1) & ~before_letter_['.'];
  understood_ &= std::isalnum(static_cast<unsigned char>(letter)) == 0;
  return before_range(letter, letter);
}

NameMatcher::Places NameMatcher::before_class() {
  const bool negated = skip("^");
  Places places = 0;
  while (understood_ && !skip("]")) {
    const char first = take();
    const bool is_range = !rest_.starts_with("-]") && first != '\\' && skip("-");
    places |= first == '\\' ? before_escaped() : before_range(first, is_range ? take() : first);
  }
  return negated ? (end_ - 1) & ~places : places;
}

NameMatcher::Places NameMatcher::before_atom() {
  const char letter = take();
  if (letter == '.') return end_ - 1;
  if (letter == '\\') return before_escaped();
  if (letter == '[') return before_class();
  understood_ &= letter != '*' && letter != '+' && letter != '?' && letter != '{';
  return before_range(letter, letter);
}

NameMatcher::Places NameMatcher::after_piece(Places from) {
  if (skip("^")) return from & 1U;
  if (skip("$")) return from & end_;
  if (skip("(?:") || skip("(")) {
    const Places reached = after_alternatives(from);
    understood_ &= skip(")");
    return skip("?") ? reached | from : reached;
  }
  const Places atom = before_atom();
  const Places once = (from & atom) << 1U;
  if (skip("?")) return once | from;
  const bool or_none = skip("*");
  if (!or_none && !skip("+")) return once;
  skip("?");  // whether it matches does not depend on greed
  // The sum's carries run through each stretch of matching letters.
  const Places repeated = (((once & atom) + atom) ^ atom) | once;
  return or_none ? repeated | from : repeated;
}

NameMatcher::Places NameMatcher::after_alternatives(Places from) {
  Places reached = 0;
  do {
    Places places = from;
    while (!rest_.empty() && rest_[0] != '|' && rest_[0] != ')') places = after_piece(places);
    reached |= places;
  } while (skip("|"));
  return reached;
}

}  // namespace kvplan
