#include "core/secrets.h"

#include <algorithm>
#include <array>

#include "core/shell.h"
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

std::string without_secrets(const std::vector<std::string>& typed) {
  std::vector<std::string> words;
  std::string flag;
  for (const std::string& word : typed) {
    const std::size_t equals = word.find('=');
    const std::string name = word.substr(0, equals);
    const bool is_flag = word.starts_with('-') && !is_dashed_secret(flag, word);
    const bool is_value = !is_flag && names_a_secret(flag);
    const bool named =
        !is_value && equals != std::string::npos && (is_flag || names_a_secret(name));
    if (is_flag) flag = name;
    if (is_value || may_hold_a_secret(word))
      words.push_back(named ? name + "=REDACTED" : "REDACTED");
    else
      words.push_back(word);
  }
  return shell_line(words);
}

}  // namespace kvplan
