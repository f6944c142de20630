#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sources/config/value.h"

namespace kvplan {

// An entry of presets/families, merged with the entries that it is `like`.
struct Family {
  template <typename Value>
  using Table = std::map<std::string, Value, std::less<>>;

  std::string name;
  Table<ConfigValue> defaults;       // by config key
  Table<std::string> rules;          // formulas, by their capitalised names
  std::vector<std::string> ignored;  // keys that would change another family's cache
  std::string text;                  // a wrapper's language model, where the file names none
  Table<std::string> towers;         // the family of each encoder, by config key

  bool is_decoder() const { return rules.contains("Layers"); }
  bool is_tower() const { return rules.contains("Parameters"); }
  bool is_wrapper() const { return !text.empty(); }
  bool reads(std::string_view key) const;
};

// By model type, or by a class in classes.yaml. Parses that entry and its ancestors, and no more.
std::optional<Family> find_family(std::string_view name);

// Of all entries but classes. Those that begin with a dot are parts of others, not model types.
std::vector<std::string> family_names();

}  // namespace kvplan
