#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/units.h"

namespace kvplan {

std::string lower_case(std::string_view text);
std::string_view trimmed(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);  // parts are trimmed
std::string join(const std::vector<std::string>& parts, std::string_view separator = ", ");

// "1 layer", "1,024 layers".
std::string counted(Count count, std::string_view noun);

// Users' text for any output: control characters and bytes that are not UTF-8 become escapes.
std::string printable(std::string_view text);

// Users' text for a message: printable, shortened and in single quotes.
std::string in_quotes(std::string_view text);

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words);
bool matches_any(std::span<const char* const> patterns, const std::string& name);  // shell globs

// Whether `text` has every word of `name`, in any order and letter case. Hyphens count as spaces.
bool has_words_of(std::string_view text, std::string_view name);

// "; did you mean 'x'?" where `typed` is part of a name, holds one or is close to one, else "".
std::string did_you_mean(std::string_view typed, const std::vector<std::string>& names);

}  // namespace kvplan
