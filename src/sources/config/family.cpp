#include "sources/config/family.h"

#include <algorithm>
#include <cctype>
#include <stdexcept>

#include "sources/embedded.h"
#include "sources/yaml.h"

namespace kvplan {
namespace {

constexpr std::string_view kFamilyFolder = "families";

// An entry runs from its name, at the start of a line, to the next blank line.
std::optional<Yaml> parse_family_entry(std::string_view name) {
  const std::string heading = fmt::format("\n{}:", name);
  for (const EmbeddedPreset& file : embedded_presets()) {
    const std::size_t start =
        file.folder == kFamilyFolder ? file.text.find(heading) : std::string::npos;
    if (start == std::string::npos) continue;
    const std::string_view entry = file.text.substr(start, file.text.find("\n\n", start) - start);
    return std::move(parse_yaml(entry, fmt::format("family {}", name)).children.at(0));
  }
  return std::nullopt;
}

ConfigValue default_value(const Yaml& node) {
  if (node.kind == Yaml::Kind::null) return {};
  if (node.kind == Yaml::Kind::list) {
    std::vector<ConfigValue> items;
    for (const Yaml& item : node.items()) items.push_back(default_value(item));
    return ConfigValue::of_list(std::move(items));
  }
  const std::string& text = node.text();
  if (text == "true" || text == "false") return ConfigValue::of_flag(text == "true");
  if (std::isalpha(static_cast<unsigned char>(text.at(0))) != 0) return ConfigValue::of_text(text);
  return ConfigValue::of_number(node.as(parse_number));
}

void merge_family_entry(const Yaml& entry, Family& family) {
  for (const Yaml& field : entry.entries()) {
    if (field.key == "like") {
      for (const std::string& parent : field.texts())
        merge_family_entry(parse_family_entry(parent).value(), family);
    } else if (field.key == "defaults") {
      for (const Yaml& item : field.entries()) family.defaults[item.key] = default_value(item);
    } else if (field.key == "towers") {
      for (const Yaml& item : field.entries()) family.towers[item.key] = item.text();
    } else if (field.key == "ignores") {
      for (const std::string& key : field.texts()) family.ignored.push_back(key);
    } else if (field.key == "text") {
      family.text = field.text();
    } else if (std::isupper(static_cast<unsigned char>(field.key.at(0))) != 0) {
      family.rules[field.key] = field.kind == Yaml::Kind::null ? "null" : field.text();
    } else {
      throw std::logic_error(fmt::format("{}: unknown field {}", field.where(), field.key));
    }
  }
}

bool is_key_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

bool formula_names(std::string_view formula, std::string_view key) {
  for (auto at = formula.find(key); at != std::string::npos; at = formula.find(key, at + 1)) {
    const std::size_t end = at + key.size();
    if ((at == 0 || !is_key_letter(formula[at - 1])) &&
        (end == formula.size() || !is_key_letter(formula[end])))
      return true;
  }
  return false;
}

}  // namespace

bool Family::reads(std::string_view key) const {
  return std::ranges::find(ignored, key) != ignored.end() || towers.contains(key) ||
         std::ranges::any_of(rules,
                             [&](const auto& rule) { return formula_names(rule.second, key); });
}

std::optional<Family> find_family(std::string_view name) {
  const auto plain = [](char letter) {
    return is_key_letter(letter) || letter == '-' || letter == '.';
  };
  const std::optional<Yaml> entry =
      std::ranges::all_of(name, plain) ? parse_family_entry(name) : std::nullopt;
  if (!entry) return std::nullopt;
  if (entry->kind == Yaml::Kind::scalar) return find_family(entry->text());
  Family family;
  family.name = name;
  merge_family_entry(*entry, family);
  return family;
}

std::vector<std::string> family_names() {
  std::vector<std::string> names;
  for (const EmbeddedPreset& file : embedded_presets()) {
    if (file.folder != kFamilyFolder) continue;
    for (std::size_t at = file.text.find('\n'); at < file.text.size() - 1;
         at = file.text.find('\n', at + 1)) {
      const std::string_view rest = file.text.substr(at + 1);
      if (std::islower(static_cast<unsigned char>(rest[0])) != 0 || rest[0] == '.')
        names.emplace_back(rest.substr(0, rest.find(':')));
    }
  }
  return names;
}

}  // namespace kvplan
