#pragma once

#include <initializer_list>
#include <optional>

#include <string>
#include <string_view>
#include <vector>

#include "core/cache_dtype.h"
#include "core/errors.h"
#include "core/units.h"

namespace kvplan {

// An engine's pasted command line. Reading a flag marks it as understood, and finish() refuses the
// rest. In names, '_' and '-' are alike. Of a repeated flag the last wins.
class Flags {
 public:
  using Names = std::initializer_list<std::string_view>;

  // The launcher is skipped, and so is what follows a pipe. NAME=value is the environment.
  explicit Flags(const std::vector<std::string>& words);

  bool empty() const { return flags_.empty() && environment_.empty(); }

  // Whether it names the program or the model. Such a line is planned as it stands, whereas loose
  // flags are completed with the length that the question needs.
  bool is_whole_command() const { return has_launcher_ || model(); }
  std::optional<std::string> model() const;

  // Applies a parser to the flag's one value, naming the flag in its errors.
  template <typename Parse>
  auto parsed(Names names, const Parse& parse) -> std::optional<decltype(parse(std::string()))> {
    const Flag* flag = take(names);
    if (!flag) return std::nullopt;
    const std::string& value = only_value(*flag);
    return blaming(flag->name, [&] { return parse(value); });
  }
  std::optional<std::string> text(Names names);
  std::optional<std::vector<std::string>> list(Names names);  // every word up to the next flag
  std::optional<Count> count(Names names);                    // positive
  std::optional<Count> integer(Names names);
  std::optional<double> number(Names names);
  std::optional<CacheDtype> cache_dtype(Names names);  // nothing for `auto`
  std::optional<bool> toggle(Names on, Names off = {});
  std::optional<std::string> environment(std::string_view name) const;

  // A number of ranks that kvplan's own `option` may give too; 1 by default.
  Count ranks(const std::optional<Count>& own, std::string_view option, Names names);

  // These also note the setting for the launch command, under the first of its names.
  std::optional<std::string> keep_text(Names names);
  std::optional<std::vector<std::string>> keep_list(Names names);
  std::optional<Count> keep_count(Names names);
  std::optional<bool> keep_toggle(std::string_view on, std::string_view off = {});
  std::optional<std::string> keep_environment(std::string_view name);
  void keep(std::initializer_list<std::string> words);
  const std::vector<std::string>& kept_flags() const { return kept_flags_; }
  const std::vector<std::string>& kept_environment() const { return kept_environment_; }

  // The flags as typed that start with `prefix`, such as "--config." for dotted settings.
  std::vector<std::string> names_from(std::string_view prefix) const;

  // Throws InputError naming an unread flag that is not among the space-separated `harmless`,
  // where a final '*' matches any ending.
  void finish(std::string_view engine, std::string_view harmless) const;

 private:
  struct Flag {
    std::string name;
    std::vector<std::string> values;
    bool read = false;
  };
  void add_engine_word(const std::string& word);
  const Flag* take(Names names);
  static const std::string& only_value(const Flag& flag);

  bool has_launcher_ = false;
  std::optional<std::string> leading_word_;
  std::vector<Flag> flags_;
  std::vector<std::string> environment_;
  std::vector<std::string> kept_flags_;
  std::vector<std::string> kept_environment_;
};

// A setting that both kvplan's option and the engine's flag can give.
template <typename T>
std::optional<T> agreed(const std::optional<T>& own, const std::optional<T>& flagged,
                        std::string_view option, std::string_view flag) {
  if (own && flagged && *own != *flagged)
    reject("{} contradicts {} in --engine-args; give only one of them", option, flag);
  return own ? own : flagged;
}

}  // namespace kvplan
