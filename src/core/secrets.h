#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kvplan {

// Whether a flag, variable or field of this name holds a key, a token or a password.
bool names_a_secret(std::string_view name);

// Whether `word`, which follows `flag`, is its key although it starts with a dash like a flag.
bool is_dashed_secret(std::string_view flag, std::string_view word);

// Whether a flag's value may carry one: in a URL, or in a field of a JSON object.
bool may_hold_a_secret(std::string_view value);

// A pasted command line with each such value replaced by REDACTED.
std::string without_secrets(const std::vector<std::string>& typed);

}  // namespace kvplan
