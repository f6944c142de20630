#include "engines/flags.h"

#include <algorithm>
#include <cctype>
#include <ranges>
#include <span>

#include "core/errors.h"
#include "core/secrets.h"
#include "core/text.h"
#include "engines/launcher.h"

namespace kvplan {
namespace {

bool same_flag(std::string_view a, std::string_view b) {
  const auto dashed = [](char c) { return c == '_' ? '-' : c; };
  return std::ranges::equal(a, b, {}, dashed, dashed);
}

bool is_among(std::string_view name, Flags::Names names) {
  return std::ranges::any_of(names, [&](std::string_view n) { return same_flag(n, name); });
}

bool matches(std::string_view pattern, std::string_view name) {
  if (!pattern.ends_with('*')) return same_flag(pattern, name);
  pattern.remove_suffix(1);
  return same_flag(pattern, name.substr(0, pattern.size()));
}

// "> log", "2>&1" and "&>log".
bool is_redirection(std::string_view word) {
  const std::size_t sign = word.find_first_not_of("12&");
  return sign <= 1 && word[sign] == '>';
}

bool starts_with_digit(std::string_view word) {
  return !word.empty() && std::isdigit(static_cast<unsigned char>(word[0])) != 0;
}

// The model may stand between flags. Any other spare word is a slip, and may be half a value. It is
// not quoted, since it may as well be a key.
void refuse_spare_words(const std::string& flag, std::span<const std::string> spare) {
  if (spare.size() > 1 || (spare.size() == 1 && spare[0].find('/') == std::string::npos))
    reject("{} in --engine-args is followed by a word too many; remove it, or the space before it",
           in_quotes(flag));
}

// Either slip would turn a flag into the value of the one before it.
void refuse_mistyped_flag(std::string_view word) {
  if (word.starts_with("\u2013") || word.starts_with("\u2014"))
    reject("{} in --engine-args starts with a long dash; type it as --", in_quotes(word));
  const std::size_t end = word.find_first_not_of("0123456789.");
  if (starts_with_digit(word) && end != std::string_view::npos && word.substr(end, 2) == "--")
    reject("--engine-args needs a space after {}", word.substr(0, end));
}

// Before the first flag stands only the model.
void check_leading_word(const std::string& word) {
  const bool number = word.find_first_not_of("0123456789.,kK") == std::string::npos;
  const bool setting = word.find('=') < word.find('/');
  if ((starts_with_digit(word) && number) || setting)
    reject("--engine-args has a value that follows no flag; flags start with --");
  if (word.find(" -") != std::string::npos || word.starts_with('[') || word.ends_with(':'))
    reject(
        "--engine-args has a word that is neither a flag nor a model; paste one command or one "
        "list");
}

// It may hold any flag, whereas $PORT or $MODEL is one value.
void refuse_unexpanded_flags(std::string_view word) {
  const std::string name = word.starts_with('$') ? lower_case(word) : "";
  for (const char* sign : {"args", "flags", "opts", "options", "extra", "@", "*"})
    if (name.find(sign) != std::string::npos)
      reject("{} in --engine-args may hold flags; paste its value", in_quotes(word));
}

}  // namespace

Flags::Flags(const std::vector<std::string>& words) {
  const std::size_t first = find_launcher(words).word_count;
  has_launcher_ = first > 0;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    const std::size_t equals = word.find('=');
    const std::string_view name = std::string_view(word).substr(0, equals);
    refuse_mistyped_flag(name);
    // Before another flag, ";" or ">" was a quoted value.
    const bool for_shell = i + 1 == words.size() || !is_flag(words[i + 1]);
    if (for_shell && !flags_.empty() && is_among(word, {"|", "|&", "||", "&", "&&", ";"})) break;
    if (is_redirection(word)) {
      if (for_shell && word.ends_with('>')) ++i;
    } else if (is_assignment(word)) {
      environment_.push_back(word);
    } else if (i < first) {
      if (name == "--env" && equals != std::string::npos)
        environment_.push_back(word.substr(equals + 1));
    } else {
      add_engine_word(word);
    }
  }
}

void Flags::add_engine_word(const std::string& word) {
  const bool secret = !flags_.empty() && is_dashed_secret(flags_.back().name, word);
  if (!secret) refuse_unexpanded_flags(word);
  if (is_flag(word) && !secret) {
    const std::size_t equals = word.find('=');
    flags_.push_back({word.substr(0, equals)});
    if (equals != std::string::npos) flags_.back().values.push_back(word.substr(equals + 1));
  } else if (flags_.empty()) {
    check_leading_word(word);
    if (!leading_word_ || word.find('/') != std::string::npos) leading_word_ = word;
  } else {
    flags_.back().values.push_back(word);
  }
}

std::optional<std::string> Flags::model() const {
  for (const Flag& flag : flags_)
    if (is_among(flag.name, {"--model", "--model-path", "-m", "-hf", "--hf-repo"}) &&
        !flag.values.empty())
      return flag.values[0];
  return leading_word_;
}

const std::string& Flags::only_value(const Flag& flag) {
  if (flag.values.empty()) reject("{} in --engine-args needs a value", flag.name);
  refuse_spare_words(flag.name, std::span(flag.values).subspan(1));
  return flag.values[0];
}

const Flags::Flag* Flags::take(Names names) {
  const Flag* last = nullptr;
  for (Flag& flag : flags_) {
    if (!is_among(flag.name, names)) continue;
    flag.read = true;
    last = &flag;
  }
  return last;
}

std::optional<std::vector<std::string>> Flags::list(Names names) {
  const Flag* flag = take(names);
  return flag ? std::optional(flag->values) : std::nullopt;
}

std::optional<std::string> Flags::text(Names names) {
  return parsed(names, [](const std::string& value) { return value; });
}

std::optional<Count> Flags::count(Names names) { return parsed(names, parse_count); }
std::optional<Count> Flags::integer(Names names) { return parsed(names, parse_integer); }
std::optional<double> Flags::number(Names names) { return parsed(names, parse_number); }

std::optional<bool> Flags::toggle(Names on, Names off) {
  const Flag* enabling = take(on);
  const Flag* disabling = take(off);
  const Flag* last = std::max(enabling, disabling, std::less<>());
  if (!last) return std::nullopt;
  const std::string value = last->values.empty() ? "" : lower_case(last->values[0]);
  const bool spelt_out = value == "true" || value == "false";
  refuse_spare_words(last->name, std::span(last->values).subspan(spelt_out ? 1 : 0));
  return (last == enabling) != (value == "false");
}

std::optional<CacheDtype> Flags::cache_dtype(Names names) {
  return text(names).value_or("auto") == "auto" ? std::nullopt : parsed(names, parse_cache_dtype);
}

Count Flags::ranks(const std::optional<Count>& own, std::string_view option, Names names) {
  return agreed(own, count(names), option, *names.begin()).value_or(1);
}

std::optional<std::string> Flags::environment(std::string_view name) const {
  std::optional<std::string> value;
  for (const std::string& entry : environment_)
    if (entry.starts_with(name) && entry[name.size()] == '=') value = entry.substr(name.size() + 1);
  return value;
}

void Flags::keep(std::initializer_list<std::string> words) {
  kept_flags_.insert(kept_flags_.end(), words);
}

std::optional<std::string> Flags::keep_text(Names names) {
  auto value = text(names);
  if (value) keep({std::string(*names.begin()), *value});
  return value;
}

std::optional<std::vector<std::string>> Flags::keep_list(Names names) {
  auto values = list(names);
  if (!values) return values;
  kept_flags_.emplace_back(*names.begin());
  kept_flags_.insert(kept_flags_.end(), values->begin(), values->end());
  return values;
}

std::optional<Count> Flags::keep_count(Names names) {
  return keep_text(names) ? count(names) : std::nullopt;
}

std::optional<bool> Flags::keep_toggle(std::string_view on, std::string_view off) {
  const auto value = toggle({on}, {off});
  if (value && (*value || !off.empty())) kept_flags_.emplace_back(*value ? on : off);
  return value;
}

std::optional<std::string> Flags::keep_environment(std::string_view name) {
  auto value = environment(name);
  if (value) kept_environment_.push_back(fmt::format("{}={}", name, *value));
  return value;
}

std::vector<std::string> Flags::names_from(std::string_view prefix) const {
  std::vector<std::string> names;
  for (const Flag& flag : flags_)
    if (same_flag(prefix, std::string_view(flag.name).substr(0, prefix.size())))
      names.push_back(flag.name);
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  return names;
}

void Flags::finish(std::string_view engine, std::string_view harmless) const {
  for (const Flag& flag : flags_) {
    const auto covers = [&](const auto& pattern) {
      return matches({pattern.begin(), pattern.end()}, flag.name);
    };
    if (!flag.read && std::ranges::none_of(std::views::split(harmless, ' '), covers))
      reject(
          "{} in --engine-args is not a {} flag that kvplan models, and may change its memory; "
          "check the spelling, or drop it and give the logged pool with --kv-pool",
          in_quotes(flag.name), engine);
  }
}

}  // namespace kvplan
