#include "sources/yaml.h"

#include <algorithm>

#include "core/text.h"

namespace kvplan {
namespace {

void require_kind(const Yaml& value, Yaml::Kind kind, std::string_view what) {
  if (value.kind == kind) return;
  value.fail(
      fmt::format("{}expected {}", value.kind == Yaml::Kind::null ? "is empty; " : "", what));
}

}  // namespace

const Yaml* Yaml::find(std::string_view name) const {
  const auto found = std::ranges::find(entries(), name, &Yaml::key);
  return found == children.end() ? nullptr : &*found;
}

const Yaml& Yaml::at(std::string_view name) const {
  const Yaml* child = find(name);
  if (!child) fail(fmt::format("the key '{}' is missing", name));
  return *child;
}

void Yaml::allow_keys(const std::vector<std::string>& names) const {
  for (const Yaml& entry : entries()) {
    if (std::ranges::count(names, entry.key) > 0) continue;
    const std::string hint = did_you_mean(entry.key, names);
    reject("{}: unknown key {}{}", entry.where(), in_quotes(entry.key),
           hint.empty() ? "; the keys here are " + join(names) : hint);
  }
}

const std::string& Yaml::text() const {
  require_kind(*this, Kind::scalar, "one value");
  return scalar;
}

const std::vector<Yaml>& Yaml::items() const {
  require_kind(*this, Kind::list, "a list");
  return children;
}

const std::vector<Yaml>& Yaml::entries() const {
  require_kind(*this, Kind::map, "keys with values");
  return children;
}

std::vector<std::string> Yaml::texts() const {
  if (kind != Kind::list) return {text()};
  std::vector<std::string> result;
  result.reserve(children.size());
  for (const Yaml& item : children) result.push_back(item.text());
  return result;
}

std::string Yaml::text_or(std::string_view name, std::string_view fallback) const {
  const Yaml* child = find(name);
  return child ? child->text() : std::string(fallback);
}

std::string Yaml::where() const { return fmt::format("{}:{}", printable(file), line); }

void Yaml::fail(std::string_view message) const {
  reject("{}: {}{}{}", where(), printable(key), key.empty() ? "" : ": ", message);
}

void check_format(const Yaml& document, Count newest) {
  if (document.get("format", parse_count).value_or(1) > newest)
    document.at("format").fail(
        fmt::format("this kvplan reads formats up to {}; upgrade kvplan", newest));
}

}  // namespace kvplan
