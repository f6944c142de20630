#pragma once

#include <map>
#include <string>

namespace kvplan {

// The settings in a flag's JSON object, by dotted path: {"a": {"b": 1}} gives "a.b" and "1". Lists
// stay JSON, and nulls are left out. Throws InputError, without quoting the text, for anything
// else.
using FlagFields = std::map<std::string, std::string, std::less<>>;
FlagFields flag_fields(const std::string& json);

}  // namespace kvplan
