#include <algorithm>
#include <array>
#include <cctype>
#include <stdexcept>
#include <utility>

#include "core/errors.h"
#include "sources/config/expression.h"

namespace kvplan {
namespace {

constexpr int kComparisonLevel = 4;
constexpr std::array<std::pair<std::string_view, int>, 14> kOperatorLevels{{{"??", 1},
                                                                            {"or", 2},
                                                                            {"and", 3},
                                                                            {"==", 4},
                                                                            {"!=", 4},
                                                                            {"<", 4},
                                                                            {">=", 4},
                                                                            {"in", 4},
                                                                            {"+", 5},
                                                                            {"-", 5},
                                                                            {"*", 6},
                                                                            {"/", 6},
                                                                            {"//", 6},
                                                                            {"%", 6}}};

bool is_word_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '.';
}

template <typename... Operands>
Expression operation_of(std::string_view word, Operands... operands) {
  Expression result{Expression::Kind::operation, {}, word, {}};
  (result.operands.push_back(std::move(operands)), ...);
  return result;
}

Expression literal_of(ConfigValue value) {
  return {Expression::Kind::literal, std::move(value), {}, {}};
}

class ExpressionParser {
 public:
  explicit ExpressionParser(std::string_view text) : text_(text), rest_(text) { take(); }

  Expression whole() {
    Expression result = binary(1);
    expect("");
    return result;
  }

 private:
  // Returns the current token and moves to the next.
  std::string_view take() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \n"), rest_.size()));
    auto length =
        static_cast<std::size_t>(std::ranges::find_if_not(rest_, is_word_letter) - rest_.begin());
    if (rest_.starts_with('\'')) length = rest_.find('\'', 1) + 1;
    if (length == 0) length = level_of(rest_.substr(0, 2)) != 0 ? 2 : 1;
    const std::string_view taken = std::exchange(token_, rest_.substr(0, length));
    rest_.remove_prefix(token_.size());
    return taken;
  }
  bool skip(std::string_view token) { return token_ == token && take() == token; }
  void expect(std::string_view token) {
    if (!skip(token))
      throw std::logic_error(fmt::format("'{}' is misplaced in: {}", token_, text_));
  }
  static int level_of(std::string_view token) {
    for (const auto& [word, level] : kOperatorLevels)
      if (word == token) return level;
    return 0;
  }

  Expression binary(int lowest_level) {
    Expression left = skip("not") ? operation_of("not", binary(kComparisonLevel)) : indexed();
    for (int level = level_of(token_); level >= lowest_level; level = level_of(token_)) {
      const std::string_view word = take();
      left = operation_of(word, std::move(left), binary(level + 1));
    }
    return left;
  }

  Expression indexed() {
    Expression result = primary();
    while (skip("[")) {
      result = operation_of("at", std::move(result), binary(1));
      expect("]");
    }
    return result;
  }

  Expression arguments(std::string_view word, std::string_view closing) {
    Expression result = operation_of(word);
    do result.operands.push_back(binary(1));
    while (skip(","));
    expect(closing);
    return result;
  }

  Expression primary() {
    if (skip("[")) return arguments("list", "]");
    if (skip("(")) {
      Expression inner = binary(1);
      expect(")");
      return inner;
    }
    if (token_.starts_with('\'')) {
      const std::string_view quoted = take();
      return literal_of(ConfigValue::of_text(std::string(quoted.substr(1, quoted.size() - 2))));
    }
    if (token_.empty() || !is_word_letter(token_[0])) expect("a value");
    const std::string_view word = take();
    if (word[0] >= '0' && word[0] <= '9')
      return literal_of(ConfigValue::of_number(parse_number(word)));
    if (word == "true" || word == "false") return literal_of(ConfigValue::of_flag(word == "true"));
    if (word == "null") return literal_of({});
    if (skip("(")) return arguments(word, ")");
    return {Expression::Kind::name, {}, word, {}};
  }

  std::string_view text_;
  std::string_view rest_;
  std::string_view token_;
};

}  // namespace

Expression parse_expression(std::string_view text) { return ExpressionParser(text).whole(); }

}  // namespace kvplan
