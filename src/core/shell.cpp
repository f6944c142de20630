#include "core/shell.h"

#include <algorithm>
#include <cctype>
#include <optional>

#include "core/errors.h"
#include "core/text.h"

namespace kvplan {
namespace {

// Appends the quoted text that opens at `at`, and returns where its closing quote is.
std::size_t append_quoted(std::string_view line, std::size_t at, std::string& word) {
  const char quote = line[at];
  for (++at; at < line.size(); ++at) {
    if (line[at] == quote) return at;
    const bool escape = quote == '"' && line[at] == '\\' && at + 1 < line.size() &&
                        std::string_view("\"\\$`").find(line[at + 1]) != std::string_view::npos;
    word += line[escape ? ++at : at];
  }
  reject("a {} quote is never closed", quote);
}

std::string shell_word(const std::string& word) {
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("@%+=:,./_-").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, plain)) return word;
  std::string result = "'";
  for (const char c : word) result += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return result + "'";
}

}  // namespace

std::vector<std::string> split_shell_words(std::string_view line) {
  std::vector<std::string> words;
  bool in_word = false;
  const auto word = [&]() -> std::string& {
    return std::exchange(in_word, true) ? words.back() : words.emplace_back();
  };
  const auto blank = [&](std::size_t at) {
    return at >= line.size() || std::isspace(static_cast<unsigned char>(line[at])) != 0;
  };
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char c = line[at];
    // A continuation stays one after YAML or a paste has folded its newline into a space.
    if (blank(at) || (c == '\\' && blank(at + 1) && (!in_word || line.substr(at + 1, 1) != " ")))
      in_word = false;
    else if (c == '#' && !in_word)
      at = std::min(line.find('\n', at), line.size());
    else if (c == '\'' || c == '"')
      at = append_quoted(line, at, word());
    else
      word() += line[c == '\\' ? ++at : at];
  }
  return words;
}

std::string shell_line(const std::vector<std::string>& words) {
  std::vector<std::string> parts(words.size());
  std::ranges::transform(words, parts.begin(), shell_word);
  return join(parts, " ");
}

}  // namespace kvplan
