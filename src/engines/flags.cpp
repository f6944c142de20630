#include "engines/flags.h"

#include <algorithm>
#include <cctype>

#include "core/errors.h"
#include "core/text.h"

namespace kvplan {
namespace {

bool is_flag(std::string_view word) {
  return word.size() > 1 && word[0] == '-' &&
         (word[1] == '-' || std::isalpha(static_cast<unsigned char>(word[1])) != 0);
}

bool is_assignment(std::string_view word) {
  const std::size_t end = word.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
  return end > 0 && end != std::string_view::npos && word[end] == '=';
}

bool same_flag(std::string_view a, std::string_view b) {
  const auto dashed = [](char c) { return c == '_' ? '-' : c; };
  return std::ranges::equal(a, b, {}, dashed, dashed);
}

bool is_among(std::string_view name, Flags::Names names) {
  return std::ranges::any_of(names, [&](std::string_view n) { return same_flag(n, name); });
}

// Where the engine's own words start. A launcher inside a flag's value (--served-model-name
// my-vllm) is none, but `python -m vllm...` and `docker run --rm vllm/vllm-openai` are.
std::size_t first_engine_word(const std::vector<std::string>& words, Flags::Names launchers) {
  if (words.empty() || is_flag(words[0])) return 0;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    const auto names_it = [&](std::string_view name) {
      return word.find(name) != std::string::npos;
    };
    if (is_flag(word) || is_assignment(word) || std::ranges::none_of(launchers, names_it)) continue;
    if (i == 0 || !is_among(words[i - 1], {"--name", "-v", "--volume", "--mount", "--entrypoint"}))
      return i + 1;
  }
  return 0;
}

}  // namespace

Flags::Flags(const std::vector<std::string>& words, Names launchers) {
  const std::size_t first = first_engine_word(words, launchers);
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (word.starts_with("\u2013") || word.starts_with("\u2014"))
      reject("{} in --engine-args starts with a long dash; type it as --", in_quotes(word));
    if (i >= first && is_flag(word)) {
      const std::size_t equals = word.find('=');
      flags_.push_back({word.substr(0, equals)});
      if (equals != std::string::npos) flags_.back().values.push_back(word.substr(equals + 1));
    } else if (!flags_.empty()) {
      flags_.back().values.push_back(word);
    } else if (is_assignment(word)) {
      environment_.push_back(word);
    }
  }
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
  const bool negated = !last->values.empty() && lower_case(last->values[0]) == "false";
  return (last == enabling) != negated;
}

std::optional<std::string> Flags::environment(std::string_view name) const {
  std::optional<std::string> value;
  for (const std::string& entry : environment_)
    if (entry.starts_with(name) && entry[name.size()] == '=') value = entry.substr(name.size() + 1);
  return value;
}

void Flags::finish(std::string_view engine, std::span<const std::string_view> harmless) const {
  for (const Flag& flag : flags_) {
    const auto covers = [&](std::string_view pattern) {
      const std::string_view name = flag.name;
      if (!pattern.ends_with('*')) return same_flag(pattern, name);
      pattern.remove_suffix(1);
      return same_flag(pattern, name.substr(0, pattern.size()));
    };
    if (!flag.read && std::ranges::none_of(harmless, covers))
      reject(
          "{} in --engine-args is not a {} flag that kvplan models, and may change its memory; "
          "check the spelling, or drop it and give the logged pool with --kv-pool",
          in_quotes(flag.name), engine);
  }
}

}  // namespace kvplan
