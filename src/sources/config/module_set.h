#pragma once

#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

namespace kvplan {

// The modules that a quantisation config lists: by name, by glob or as "re:" and a regular
// expression. Families call the same module by different names, so patterns are first put into the
// words that most use.
class ModuleSet {
 public:
  explicit ModuleSet(const std::vector<std::string>& patterns);

  // `module` is a whole name: "model.layers.3.self_attn.q_proj".
  bool contains(const std::string& module) const;

  // Patterns that could not be followed, and so match nothing.
  const std::vector<std::string>& skipped() const { return skipped_; }

  // The work of one call to `contains`.
  std::size_t expression_length() const { return expression_length_; }

 private:
  bool contains_spelling(const std::string& module) const;

  std::unordered_set<std::string> names_;  // each matches any run of a name's dotted parts
  std::vector<std::string> expressions_;
  std::size_t expression_length_ = 0;
  bool names_mixers_ = false;
  std::vector<std::string> skipped_;
};

}  // namespace kvplan
