#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/errors.h"
#include "core/units.h"

namespace kvplan {

// A YAML value that knows its file and line. Every accessor throws InputError with both.
struct Yaml {
  enum class Kind { null, scalar, list, map };
  Kind kind = Kind::null;
  std::string key;     // under which its parent map holds it
  std::string scalar;  // as typed
  std::vector<Yaml> children;
  std::string file;
  int line = 1;

  const Yaml* find(std::string_view name) const;
  const Yaml& at(std::string_view name) const;
  void allow_keys(const std::vector<std::string>& names) const;  // suggests the nearest

  const std::string& text() const;
  const std::vector<Yaml>& items() const;    // of a list
  const std::vector<Yaml>& entries() const;  // of a map
  std::vector<std::string> texts() const;    // a list of scalars, or one

  // Applies a parser such as parse_count.
  template <typename Parse>
  auto as(const Parse& parse) const {
    const std::string& value = text();
    try {
      return parse(value);
    } catch (const InputError& error) {
      fail(error.what());
    }
  }
  template <typename Parse>
  auto get(std::string_view name, const Parse& parse) const {
    const Yaml* child = find(name);
    return child ? std::optional(child->as(parse)) : std::nullopt;
  }
  std::string text_or(std::string_view name, std::string_view fallback = "") const;

  std::string where() const;  // "file:line"
  [[noreturn]] void fail(std::string_view message) const;
};

// One document. Anchors and merge keys work; duplicate keys, runaway aliases and deep nesting
// throw.
Yaml parse_yaml(std::string_view text, const std::string& file);
Yaml read_yaml_file(const std::string& path);

// Throws unless the map's `format` is absent or at most `newest`.
void check_format(const Yaml& document, Count newest);

// Text as a YAML scalar that reads back unchanged.
std::string yaml_scalar(std::string_view text);

}  // namespace kvplan
