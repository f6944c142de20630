#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/errors.h"
#include "core/units.h"

namespace kvplan {

// An engine's pasted command line. Reading a flag marks it as understood, and finish() refuses the
// rest. In names, '_' and '-' are alike. Of a repeated flag the last wins.
class Flags {
 public:
  using Names = std::initializer_list<std::string_view>;

  // Words up to the one that contains a launcher ("vllm", "llama-server") are skipped, but for
  // NAME=value among them, which is the environment.
  Flags(const std::vector<std::string>& words, Names launchers);

  // Applies a parser to the flag's value, naming the flag in its errors.
  template <typename Parse>
  auto parsed(Names names, const Parse& parse) -> std::optional<decltype(parse(std::string()))> {
    const Flag* flag = take(names);
    if (!flag) return std::nullopt;
    if (flag->values.empty()) reject("{} in --engine-args needs a value", flag->name);
    return blaming(flag->name, [&] { return parse(flag->values[0]); });
  }
  std::optional<std::string> text(Names names);
  std::optional<std::vector<std::string>> list(Names names);  // every word up to the next flag
  std::optional<Count> count(Names names);                    // positive
  std::optional<Count> integer(Names names);
  std::optional<double> number(Names names);
  std::optional<bool> toggle(Names on, Names off = {});
  std::optional<std::string> environment(std::string_view name) const;

  // Throws InputError naming an unread flag that is not in `harmless`, where a final '*' matches
  // any ending.
  void finish(std::string_view engine, std::span<const std::string_view> harmless) const;

 private:
  struct Flag {
    std::string name;
    std::vector<std::string> values;
    bool read = false;
  };
  const Flag* take(Names names);

  std::vector<Flag> flags_;
  std::vector<std::string> environment_;
};

}  // namespace kvplan
