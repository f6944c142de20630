#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "sources/config/value.h"

namespace kvplan {

// One formula of a family's rules. docs/families.md describes the language.
struct Expression {
  enum class Kind { literal, name, operation };
  Kind kind = Kind::literal;
  ConfigValue literal;
  std::string_view word;  // the name, operator or function, within the parsed text
  std::vector<Expression> operands;
};

// Formulas are compiled in, so a malformed one is a bug and throws std::logic_error.
Expression parse_expression(std::string_view text);

using NameLookup = std::function<ConfigValue(std::string_view)>;
ConfigValue evaluate(const Expression& expression, const NameLookup& look_up);

}  // namespace kvplan
