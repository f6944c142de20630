#include "core/secrets.h"

#include <algorithm>
#include <array>

#include "core/text.h"

namespace kvplan {

bool names_a_secret(std::string_view name) {
  constexpr std::array<std::string_view, 8> kEndings{
      "key", "keys", "token", "secret", "passwd", "password", "credential", "credentials"};
  const std::string lower = lower_case(name);
  return std::ranges::any_of(kEndings, [&](std::string_view end) { return lower.ends_with(end); });
}

bool is_dashed_secret(std::string_view flag, std::string_view word) {
  constexpr std::size_t kLongestShortFlag = 7;
  return !word.starts_with("--") &&
         std::min(word.find_first_of(".="), word.size()) > kLongestShortFlag &&
         names_a_secret(flag);
}

bool may_hold_a_secret(std::string_view value) {
  if (value.find("://") != std::string_view::npos) return true;
  for (std::size_t at = value.find_first_of(":="); at != std::string_view::npos;
       at = value.find_first_of(":=")) {
    const std::string_view name = value.substr(0, at);
    if (names_a_secret(name.substr(0, name.find_last_not_of("\"' \\") + 1))) return true;
    value.remove_prefix(at + 1);
  }
  return false;
}

}  // namespace kvplan
