#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace kvplan {

// Matches Python's regular expressions against the start of one short name, in time linear in the
// pattern. The libraries' matchers can take for ever on a pattern from a stranger's file.
class NameMatcher {
 public:
  explicit NameMatcher(std::string_view name);  // at most 63 ASCII letters

  // Nothing for a pattern with counts, look-arounds, back-references or a repeated group.
  std::optional<bool> matches(std::string_view pattern);

 private:
  using Places = std::uint64_t;  // bit n: before the name's letter n

  bool skip(std::string_view syntax);
  char take();
  Places before_range(char first, char last) const;
  Places before_escaped();
  Places before_class();
  Places before_atom();
  Places after_piece(Places from);
  Places after_alternatives(Places from);

  std::array<Places, 256> before_letter_{};
  Places end_;
  std::string_view rest_;
  bool understood_ = true;
};

}  // namespace kvplan
