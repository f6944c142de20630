#pragma once

#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>

namespace kvplan {

using Bytes = std::int64_t;
using Tokens = std::int64_t;
using Count = std::int64_t;

constexpr Bytes kKiB = 1024;
constexpr Bytes kMiB = 1024 * kKiB;
constexpr Bytes kGiB = 1024 * kMiB;
constexpr Tokens kMaxTokens = Tokens{1} << 30;

// Arithmetic that throws InputError instead of overflowing.
[[noreturn]] void reject_overflow();
template <typename... Rest>
Count plus(Count total, Rest... rest) {
  if ((__builtin_add_overflow(total, rest, &total) || ...)) reject_overflow();
  return total;
}
template <typename... Rest>
Count times(Count product, Rest... rest) {
  if ((__builtin_mul_overflow(product, rest, &product) || ...)) reject_overflow();
  return product;
}
Count rounded(double value);
inline Count scaled(Count value, double factor) {
  return rounded(static_cast<double>(value) * factor);
}
inline double ratio(Count a, Count b) { return static_cast<double>(a) / static_cast<double>(b); }
inline bool differ_by_over(double share, Count a, Count b) {
  return std::abs(ratio(a, b) - 1) > share;
}

// For a >= 0 and b > 0.
constexpr Count ceil_div(Count a, Count b) { return a / b + (a % b != 0 ? 1 : 0); }
inline Count round_up(Count a, Count multiple) { return times(ceil_div(a, multiple), multiple); }

// What people type, in any letter case. Each throws InputError quoting the text.
Count parse_integer(std::string_view text);        // "12", "-1", "8,192"
double parse_number(std::string_view text);        // finite
Count parse_count(std::string_view text);          // 1 to 2^30
Tokens parse_tokens(std::string_view text);        // "8k" is 8,192 and "1m" 1,048,576; positive
Bytes parse_bytes(std::string_view text);          // "80GB", "79.19 GiB"; the unit is required
double parse_share(std::string_view text);         // "0.9" or "90%"; from 0 to 1
double parse_milliseconds(std::string_view text);  // "50", "50ms", "0.05s"; positive
bool parse_bool(std::string_view text);            // true, false, yes, no, on, off

std::string with_commas(Count value);        // "8,192"
std::string format_bytes(Bytes bytes);       // "128 KiB", "1.00 GiB": three figures, fitting unit
std::string format_gib(Bytes bytes);         // "55.12 GiB", for columns that must add up
std::string format_parameters(Count count);  // "8.03B"

}  // namespace kvplan
