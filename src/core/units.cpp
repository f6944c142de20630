#include "core/units.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <initializer_list>
#include <optional>

#include "core/errors.h"
#include "core/text.h"

namespace kvplan {
namespace {

struct Unit {
  std::string_view suffix;
  double factor = 1;
};

// Drops commas that group thousands. Any other comma stays, and so fails to parse.
std::string ungrouped(std::string_view number) {
  const std::size_t point = std::min(number.find('.'), number.size());
  std::string digits(number);
  if (number.find(',') == std::string_view::npos || number.starts_with('0')) return digits;
  for (std::size_t i = 0; i < number.size(); ++i) {
    const bool comma_due = i > 0 && i < point && (point - i) % 4 == 0;
    if (comma_due != (number[i] == ',')) return digits;
  }
  std::erase(digits, ',');
  return digits;
}

template <typename T>
std::optional<T> whole_of(std::string_view text) {
  const std::string digits = ungrouped(trimmed(text));
  T value{};
  const char* end = digits.data() + digits.size();
  const auto result = std::from_chars(digits.data(), end, value);
  if (result.ec != std::errc() || result.ptr != end || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::optional<double> quantity(std::string_view text, std::initializer_list<Unit> units) {
  const std::string lower = lower_case(trimmed(text));
  for (const Unit& unit : units) {
    if (!lower.ends_with(unit.suffix)) continue;
    if (const auto value = whole_of<double>(lower.substr(0, lower.size() - unit.suffix.size())))
      return *value * unit.factor;
  }
  return std::nullopt;
}

int decimals_for_three_figures(double value) {
  if (value >= 99.95) return 0;
  return value >= 9.995 ? 1 : 2;
}

}  // namespace

void reject_overflow() { reject("a size does not fit in 64 bits; check the shape and context"); }

Count rounded(double value) {
  if (std::isnan(value) || std::abs(value) >= 0x1p63) reject_overflow();
  return std::llround(value);
}

Count parse_integer(std::string_view text) {
  const auto value = whole_of<Count>(text);
  if (!value) reject("{} is not a whole number within 64 bits", in_quotes(text));
  return *value;
}

double parse_number(std::string_view text) {
  const auto value = whole_of<double>(text);
  if (!value) reject("{} is not a number", in_quotes(text));
  return *value;
}

Count parse_count(std::string_view text) {
  const auto value = whole_of<Count>(text);
  if (!value || *value < 1 || *value > kMaxTokens)
    reject("{} is not a whole number from 1 to {}", in_quotes(text), with_commas(kMaxTokens));
  return *value;
}

Tokens parse_tokens(std::string_view text) {
  const auto value = quantity(text, {{"", 1}, {"k", 0x1p10}, {"m", 0x1p20}});
  // "8.000" may be a grouped 8,000, so a decimal point needs a suffix.
  const bool bare_decimal = text.find('.') != std::string_view::npos && whole_of<double>(text);
  if (!value || bare_decimal || *value < 1 || *value > kMaxTokens || *value != std::floor(*value))
    reject("{} is not a whole number of tokens from 1 to 1024m; write it as 8192, 8k or 1m",
           in_quotes(text));
  return rounded(*value);
}

Bytes parse_bytes(std::string_view text) {
  const auto value = quantity(text, {{"b", 1},
                                     {"kb", 1e3},
                                     {"mb", 1e6},
                                     {"gb", 1e9},
                                     {"tb", 1e12},
                                     {"kib", 0x1p10},
                                     {"mib", 0x1p20},
                                     {"gib", 0x1p30},
                                     {"tib", 0x1p40}});
  if (!value)
    reject("{} is not a size with a unit; write it as 80GB (10^9 bytes each) or 79.2GiB (2^30)",
           in_quotes(text));
  if (*value < 1 || *value > 0x1p50)
    reject("{} is not a size from 1 B to 1,024 TiB", in_quotes(text));
  return rounded(*value);
}

double parse_share(std::string_view text) {
  const bool percent = trimmed(text).ends_with('%');
  const auto value = quantity(text, {{"", 1}, {"%", 1}});
  const double whole = percent ? 100 : 1;
  if (!value || *value < 0 || *value > whole)
    reject("{} is not a share from 0 to 1; write it as 0.9 or 90%", in_quotes(text));
  return *value / whole;
}

double parse_milliseconds(std::string_view text) {
  const auto value = quantity(text, {{"", 1}, {"ms", 1}, {"s", 1e3}});
  if (!value || *value <= 0 || *value > 1e9)
    reject("{} is not a positive time; write it as 50ms", in_quotes(text));
  return *value;
}

bool parse_bool(std::string_view text) {
  const std::string word = lower_case(trimmed(text));
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off") return false;
  reject("{} is neither true nor false", in_quotes(text));
}

std::string with_commas(Count value) {
  std::string digits = std::to_string(value);
  const std::size_t first = value < 0 ? 1 : 0;
  for (std::size_t at = digits.size(); at > first + 3; at -= 3) digits.insert(at - 3, ",");
  return digits;
}

std::string format_bytes(Bytes bytes) {
  constexpr std::array kNames = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  auto value = static_cast<double>(bytes);
  std::size_t unit = 0;
  for (; std::abs(value) >= 1024; ++unit) value /= 1024;
  const int decimals = unit == 0 ? 0 : decimals_for_three_figures(std::abs(value));
  return fmt::format("{:.{}f} {}", value, decimals, kNames.at(unit));
}

std::string format_gib(Bytes bytes) { return fmt::format("{:.2f} GiB", ratio(bytes, kGiB)); }

std::string format_parameters(Count count) {
  for (const Unit& unit : {Unit{"T", 1e12}, Unit{"B", 1e9}, Unit{"M", 1e6}}) {
    const double value = static_cast<double>(count) / unit.factor;
    if (value >= 0.9995)
      return fmt::format("{:.{}f}{}", value, decimals_for_three_figures(value), unit.suffix);
  }
  return with_commas(count);
}

}  // namespace kvplan
