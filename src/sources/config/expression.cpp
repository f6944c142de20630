#include "sources/config/expression.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <stdexcept>

#include "core/errors.h"
#include "core/model.h"
#include "core/text.h"

namespace kvplan {
namespace {

double operand_number(const ConfigValue& value) {
  if (value.kind != ConfigValue::Kind::number || (value.number < 0 && !value.derived))
    value.fail("a number that is not negative");
  return value.number;
}

double quotient(std::string_view word, const ConfigValue& left, const ConfigValue& right) {
  const double a = operand_number(left);
  const double b = operand_number(right);
  if (b == 0) right.fail("more than 0");
  const double whole = std::floor(a / b);
  if (word == "/" && whole * b != a)
    reject("{} ({}) is not a multiple of {} ({})", in_quotes(left.key), a, in_quotes(right.key), b);
  if (word == "%") return a - whole * b;
  return word == "round_up" ? std::ceil(a / b) * b : whole;
}

double arithmetic(std::string_view word, const ConfigValue& left, const ConfigValue& right) {
  if (word == "/" || word == "//" || word == "%" || word == "round_up")
    return quotient(word, left, right);
  const double a = operand_number(left);
  const double b = operand_number(right);
  if (word == "+") return a + b;
  if (word == "-") return a - b;
  if (word == "*") return a * b;
  if (word == "max") return std::max(a, b);
  throw std::logic_error(fmt::format("unknown function {}", word));
}

// Lists are searched once for each layer, so their length is bounded.
Count list_length(const ConfigValue& list) {
  const bool is_text = list.kind == ConfigValue::Kind::text;
  const Count length = is_text ? std::ssize(list.text) : std::ssize(list.items());
  if ((!is_text && !list.is_list() && !list.is_null()) || length > 2 * kMaxLayers)
    list.fail("a list with an item for each layer at most");
  return length;
}

ConfigValue item_at(const ConfigValue& list, const ConfigValue& index) {
  if (index.kind == ConfigValue::Kind::text) {
    ConfigValue member = list[index.text];
    member.key = index.text;
    return member;
  }
  const Count at = index.count(0, kMaxDimension);
  if (at >= list_length(list)) list.fail(fmt::format("at least {} long", at + 1));
  const auto position = static_cast<std::size_t>(at);
  ConfigValue item =
      list.is_list() ? list.items()[position] : ConfigValue::of_text(list.text.substr(position, 1));
  item.key = list.key;
  return item;
}

bool list_holds(const ConfigValue& list, const ConfigValue& item) {
  if (list_length(list) == 0) return false;
  if (list.is_list())
    return std::ranges::any_of(list.items(), [&](const auto& each) { return each.equals(item); });
  const std::vector<std::string> numbers = split(list.text, ',');  // as in "3,4,5"
  return std::ranges::find(numbers, fmt::format("{}", item.number)) != numbers.end();
}

// "full,shared" or "0,1,1" as a list.
ConfigValue split_at_commas(const ConfigValue& text) {
  if (text.kind != ConfigValue::Kind::text || std::ssize(text.text) > 8 * kMaxLayers)
    text.fail("text with an item for each layer at most, between commas");
  std::vector<ConfigValue> items;
  for (std::string& part : split(text.text, ',')) {
    const bool digits = !part.empty() && part.find_first_not_of("0123456789") == std::string::npos;
    items.push_back(digits ? ConfigValue::of_count(parse_integer(part))
                           : ConfigValue::of_text(std::move(part)));
  }
  return ConfigValue::of_list(std::move(items));
}

ConfigValue apply_unary(std::string_view word, const ConfigValue& operand) {
  if (word == "not") return ConfigValue::of_flag(!operand.truthy());
  ConfigValue result = operand;
  if (word == "len")
    result = ConfigValue::of_count(list_length(operand));
  else if (word == "split")
    result = split_at_commas(operand);
  else if (word == "count")
    operand.count(1, kMaxDimension);
  else
    throw std::logic_error(fmt::format("unknown function {}", word));
  result.key = operand.key;
  return result;
}

ConfigValue apply_binary(std::string_view word, const ConfigValue& left, const ConfigValue& right) {
  if (word == "==") return ConfigValue::of_flag(left.equals(right));
  if (word == "!=") return ConfigValue::of_flag(!left.equals(right));
  if (word == "in") return ConfigValue::of_flag(list_holds(right, left));
  if (word == "<" || word == ">=") {
    for (const ConfigValue* side : {&left, &right})
      if (side->kind != ConfigValue::Kind::number) side->fail("a number");
    return ConfigValue::of_flag((left.number < right.number) == (word == "<"));
  }
  ConfigValue result = ConfigValue::of_number(arithmetic(word, left, right));
  result.key = left.key.empty() || (right.number == 0 && word == "*") ? right.key : left.key;
  result.derived = true;
  return result;
}

// A period n makes all but every nth layer local; letters such as "LLLG" repeat.
bool is_local_layer(const ConfigValue& pattern, Count layer) {
  if (pattern.text.empty()) return (layer + 1) % pattern.count(1, kMaxDimension) != 0;
  const char letter = pattern.text[static_cast<std::size_t>(layer) % pattern.text.size()];
  if (letter != 'L' && letter != 'G') pattern.fail("a period, or made of L and G");
  return letter == 'L';
}

// if(condition, value, condition, value, ..., otherwise)
ConfigValue choose_branch(const std::vector<Expression>& operands, const NameLookup& look_up) {
  std::size_t at = 0;
  for (; at + 1 < operands.size(); at += 2)
    if (evaluate(operands[at], look_up).truthy()) return evaluate(operands[at + 1], look_up);
  return at < operands.size() ? evaluate(operands[at], look_up) : ConfigValue();
}

}  // namespace

ConfigValue evaluate(const Expression& expression, const NameLookup& look_up) {
  const auto& [kind, literal, word, operands] = expression;
  if (kind == Expression::Kind::literal) return literal;
  if (kind == Expression::Kind::name) return look_up(word);
  if (word == "if") return choose_branch(operands, look_up);
  if (word == "list") {
    std::vector<ConfigValue> items;
    items.reserve(operands.size());
    for (const Expression& operand : operands) items.push_back(evaluate(operand, look_up));
    return ConfigValue::of_list(std::move(items));
  }

  ConfigValue left = evaluate(operands.at(0), look_up);
  if (word == "here") return left.is_list() ? item_at(left, look_up("i")) : left;
  if (word == "cycle") {
    if (!left.is_list() || left.items().empty()) return left;
    const Count layer = look_up("i").count(0, kMaxLayers);
    return item_at(left, ConfigValue::of_count(layer % list_length(left)));
  }
  if (word == "is_local")
    return ConfigValue::of_flag(is_local_layer(left, look_up("i").count(0, kMaxLayers)));
  if (operands.size() == 1) return apply_unary(word, left);
  if ((word == "??" && !left.is_null()) || (word == "at" && left.is_null()) ||
      (word == "or" && left.truthy()) || (word == "and" && !left.truthy()))
    return left;
  ConfigValue right = evaluate(operands[1], look_up);
  if (word == "??" && right.is_null()) return left;  // a complaint then names the usual spelling
  if (word == "??" || word == "or" || word == "and") return right;
  return word == "at" ? item_at(left, right) : apply_binary(word, left, right);
}

}  // namespace kvplan
