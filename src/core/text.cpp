#include "core/text.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <cctype>
#include <locale>
#include <numeric>

namespace kvplan {
namespace {

constexpr std::size_t kLongestQuote = 120;
constexpr std::size_t kMostSuggestions = 3;

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t substituted = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({substituted, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

std::vector<std::string> name_words(std::string_view name) {
  std::string words = lower_case(name);
  std::ranges::replace(words, ' ', '-');
  return split(words, '-');
}

// Control codes, marks that reorder text, and what XML or JSON cannot hold.
bool is_unprintable(char32_t code) {
  const auto within = [&](char32_t first, char32_t last) { return code >= first && code <= last; };
  return code < 0x20 || within(0x7F, 0x9F) || within(0x2028, 0x202E) || within(0x2066, 0x2069) ||
         within(0xD800, 0xDFFF) || within(0xFFFE, 0xFFFF) || code > 0x10FFFF;
}

// The bytes of the first character; 0 where it is unprintable or not UTF-8.
std::size_t printable_bytes(std::string_view text) {
  using Utf8 = std::codecvt<char32_t, char8_t, std::mbstate_t>;
  static const Utf8& utf8 = std::use_facet<Utf8>(std::locale::classic());
  const auto* start = reinterpret_cast<const char8_t*>(text.data());
  const char8_t* end = start;
  char32_t code = 0;
  char32_t* after_code = nullptr;
  std::mbstate_t state{};
  utf8.in(state, start, start + text.size(), end, &code, &code + 1, after_code);
  return is_unprintable(code) ? 0 : end - start;
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return result;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  const std::size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    parts.emplace_back(trimmed(text.substr(start, end - start)));
    start = end + 1;
  }
  return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string result;
  for (const std::string& part : parts) {
    if (&part != parts.data()) result += separator;
    result += part;
  }
  return result;
}

std::string counted(Count count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const std::size_t bytes = text[0] >= ' ' && text[0] <= '~' ? 1 : printable_bytes(text);
    if (bytes == 0) result += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
    result += text.substr(0, bytes);
    text.remove_prefix(std::max<std::size_t>(bytes, 1));
  }
  return result;
}

std::string in_quotes(std::string_view text) {
  return fmt::format("'{}{}'", printable(text.substr(0, kLongestQuote)),
                     text.size() > kLongestQuote ? "..." : "");
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

bool matches_any(std::span<const char* const> patterns, const std::string& name) {
  return std::ranges::any_of(patterns, [&](const char* pattern) {
    return (*pattern == '*' || *pattern == name[0]) && fnmatch(pattern, name.c_str(), 0) == 0;
  });
}

bool has_words_of(std::string_view text, std::string_view name) {
  const std::vector<std::string> words = name_words(text);
  return std::ranges::all_of(name_words(name), [&](const std::string& word) {
    return std::ranges::count(words, word) > 0;
  });
}

std::string did_you_mean(std::string_view typed, const std::vector<std::string>& names) {
  const std::string wanted = lower_case(typed.substr(0, kLongestQuote));
  // A part of a name, such as a100 or 4090, is likelier than a slip of the finger.
  std::vector<std::string> nearest;
  for (const std::string& name : names)
    if (wanted.size() > 2 && nearest.size() < kMostSuggestions &&
        lower_case(name).find(wanted) != std::string::npos)
      nearest.push_back(in_quotes(name));
  // So is a longer form of one: "H100 80GB" is nearer in letters to a100-80gb than to h100.
  if (nearest.empty()) {
    std::string_view fullest;
    for (const std::string& name : names)
      if (name.size() > fullest.size() && has_words_of(wanted, name)) fullest = name;
    if (!fullest.empty()) nearest = {in_quotes(fullest)};
  }
  std::size_t least = nearest.empty() ? 2 + wanted.size() / 3 : 0;
  for (const std::string& name : names) {
    const std::size_t distance = edit_distance(wanted, lower_case(name));
    if (distance >= least) continue;
    least = distance;
    nearest = {in_quotes(name)};
  }
  return nearest.empty() ? "" : fmt::format("; did you mean {}?", join(nearest, " or "));
}

}  // namespace kvplan
