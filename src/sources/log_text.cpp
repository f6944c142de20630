#include "sources/log_text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "core/errors.h"
#include "core/secrets.h"
#include "core/shell.h"
#include "core/text.h"

namespace kvplan {
namespace {

constexpr std::size_t kMaxLoggedFlags = 500;
constexpr std::size_t kMaxCommandBytes = 64 * kKiB;

std::optional<Bytes> plausible_gib(std::optional<double> gib) {
  if (!gib || std::abs(*gib) > 16384) return std::nullopt;
  return scaled(kGiB, *gib);
}

// Where the value that starts the text ends: at a comma or bracket that it did not open.
std::size_t python_value_end(std::string_view text) {
  Count depth = 0;
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (quote != 0) {
      if (c == '\\') ++i;
      if (c == quote) quote = 0;
    } else if (c == '\'' || c == '"') {
      quote = c;
    } else if (mentions("([{", {&c, 1})) {
      ++depth;
    } else if (mentions(")]}", {&c, 1}) ? depth-- == 0 : c == ',' && depth == 0) {
      return i;
    }
  }
  return std::string_view::npos;
}

std::string python_as_json(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kSpellings{
      {{"'", "\""}, {" True", " true"}, {" False", " false"}, {" None", " null"}}};
  std::string json;
  while (!text.empty()) {
    const auto* spelling =
        std::ranges::find_if(kSpellings, [&](const auto& s) { return text.starts_with(s.first); });
    const bool differs = spelling != kSpellings.end();
    json += differs ? spelling->second : text.substr(0, 1);
    text.remove_prefix(differs ? spelling->first.size() : 1);
  }
  return json;
}

std::string python_value(std::string_view text) {
  text = trimmed(text);
  if (text.size() > 1 && (text[0] == '\'' || text[0] == '"'))
    return std::string(text.substr(1, text.size() - 2));
  return text.starts_with('{') ? python_as_json(text) : std::string(text);
}

}  // namespace

std::optional<std::string_view> text_after(std::string_view line, std::string_view words) {
  const std::size_t at = line.find(words);
  if (at == std::string_view::npos) return std::nullopt;
  return line.substr(at + words.size());
}

std::optional<double> number_after(std::string_view line, std::string_view words) {
  const auto rest = text_after(line, words);
  if (!rest) return std::nullopt;
  std::string digits(
      rest->substr(0, std::min<std::size_t>(rest->find_first_not_of("-0123456789.,"), 32)));
  std::erase(digits, ',');
  double value = 0;
  const auto read = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (read.ec != std::errc() || std::abs(value) > 1e12) return std::nullopt;
  return value;
}

std::optional<Count> count_after(std::string_view line, std::string_view words) {
  const auto number = number_after(line, words);
  return number >= 1 ? std::optional(rounded(*number)) : std::nullopt;
}

std::optional<Bytes> gib_after(std::string_view line, std::string_view words) {
  return plausible_gib(number_after(line, words));
}

std::optional<Bytes> gib_before(std::string_view line, std::string_view words) {
  const std::size_t end = line.find(words);
  if (end == std::string_view::npos) return std::nullopt;
  const std::string_view before = line.substr(0, end);
  return gib_after(before.substr(before.find_last_not_of("-0123456789.") + 1), "");
}

std::vector<PythonField> python_fields(std::string_view text) {
  std::vector<PythonField> fields;
  while (fields.size() < 4 * kMaxLoggedFlags) {
    const std::size_t end = python_value_end(text);
    if (end == std::string_view::npos) break;
    const std::string_view field = text.substr(0, end);
    if (const std::size_t sign = field.find_first_of(":="); sign != std::string_view::npos)
      fields.push_back({python_value(field.substr(0, sign)), python_value(field.substr(sign + 1))});
    if (text[end] != ',') break;
    text.remove_prefix(end + 1);
  }
  return fields;
}

const std::string* find_field(const std::vector<PythonField>& fields, std::string_view name) {
  const auto field = std::ranges::find(fields, name, &PythonField::name);
  return field == fields.end() || field->value == "None" ? nullptr : &field->value;
}

std::vector<std::string> field_as_flag(const PythonField& field) {
  const std::string& value = field.value;
  std::vector<std::string> words{(value == "False" ? "--no-" : "--") + field.name};
  std::ranges::replace(words[0], '_', '-');
  if (value.starts_with('[') && value.ends_with(']')) {
    for (const std::string& item : split(value.substr(1, value.size() - 2), ','))
      words.push_back(python_value(item));
  } else if (value != "True" && value != "False") {
    words.push_back(value);
  }
  return words;
}

void read_echoed_command(StartupLog& log, std::string_view line, std::string_view launcher) {
  const auto rest = text_after(line, launcher);
  if (!rest || !log.flags.empty() || !mentions(*rest, "--") || rest->size() > kMaxCommandBytes)
    return;
  std::vector<std::string> words;
  try {
    words = split_shell_words(*rest);
  } catch (const InputError&) {
    return;  // prose that names the launcher
  }
  std::vector<std::vector<std::string>> flags;
  for (const std::string& word : words) {
    if (word == "|" || word == "&&" || word == "&" || mentions(word, ">")) break;
    const bool secret = !flags.empty() && is_dashed_secret(flags.back()[0], word);
    if (word.starts_with('-') && !secret && flags.size() < kMaxLoggedFlags) flags.emplace_back();
    if (!flags.empty())
      flags.back().push_back(word);
    else
      log.model = word;
  }
  for (auto& flag : flags) {
    if (const std::size_t equals = flag[0].find('='); equals != std::string::npos) {
      flag.insert(flag.begin() + 1, flag[0].substr(equals + 1));
      flag[0].resize(equals);
    }
    if (flag.size() == 2 && (flag[0] == "--model" || flag[0] == "--model-path"))
      log.model = flag[1];
    else
      add_missing_flag(log, std::move(flag));
  }
}

void add_missing_flag(StartupLog& log, std::vector<std::string> flag) {
  if (names_a_secret(flag[0])) return;
  if (std::any_of(flag.begin() + 1, flag.end(), may_hold_a_secret)) flag = {flag[0], "(hidden)"};
  const auto same = [&](const std::vector<std::string>& other) { return other[0] == flag[0]; };
  if (log.flags.size() < kMaxLoggedFlags && std::ranges::none_of(log.flags, same))
    log.flags.push_back(std::move(flag));
}

}  // namespace kvplan
