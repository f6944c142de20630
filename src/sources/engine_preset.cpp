#include "sources/engine_preset.h"

#include <algorithm>

#include "core/text.h"
#include "sources/embedded.h"
#include "sources/yaml.h"

namespace kvplan {
namespace {

// "v0.10.2rc1" and "0.10.2.post1" count as 0.10.2, and "b9222" as 9222.
std::vector<Count> version_numbers(std::string_view version) {
  const std::string_view typed = version;
  if (version.starts_with('v') || version.starts_with('b')) version.remove_prefix(1);
  std::vector<Count> numbers;
  for (const std::string& part :
       split(version.substr(0, version.find_first_not_of("0123456789.")), '.'))
    if (!part.empty()) numbers.push_back(parse_integer(part));
  if (numbers.empty()) reject("{} is not a version such as 0.19.0", in_quotes(typed));
  numbers.resize(3);
  return numbers;
}

// llama.cpp numbers both its builds and its releases, so a preset may give one of each.
std::string version_like(const Yaml& versions, const std::string& typed) {
  const std::vector<std::string> given = versions.texts();
  const bool build = typed.find('.') == std::string::npos;
  const auto alike = std::ranges::find_if(
      given, [&](const std::string& v) { return v.starts_with('b') == build; });
  return alike != given.end() ? *alike : given.at(0);
}

std::string engine_name(const std::string& typed) {
  if (typed == "llamacpp" || typed == "llama-cpp" || typed == "llama_cpp") return "llama.cpp";
  return typed == "tensorrt-llm" || typed == "trt-llm" ? "trtllm" : typed;
}

}  // namespace

EngineRules read_engine_rules(std::string_view name_at_version) {
  const std::vector<std::string> parts = split(lower_case(name_at_version), '@');
  if (parts.size() > 2) reject("{} is not ENGINE or ENGINE@VERSION", in_quotes(name_at_version));
  const std::string name = engine_name(parts[0]);
  if (name == "ideal") {
    if (parts.size() > 1) reject("the ideal engine has no versions");
    return {};
  }
  const EmbeddedPreset* preset = find_embedded("engines", name);
  if (!preset) {
    std::vector<std::string> names = embedded_names("engines");
    names.emplace_back("ideal");
    reject("{} is not an engine; use {}{}", in_quotes(name), join(names),
           did_you_mean(name, names));
  }
  const Yaml document = preset->parsed();
  const std::string& usual = document.at("default_version").text();
  const bool versioned = parts.size() > 1 && parts[1] != "latest";
  EngineRules rules{name, document.at("title").text(), versioned ? parts[1] : usual};
  const std::vector<Count> wanted = version_numbers(rules.version);
  if (rules.version.starts_with('v')) rules.version.erase(0, 1);

  const std::vector<Yaml>& releases = document.at("releases").items();
  std::string applied;
  for (const Yaml& release : releases) {
    const std::string since = version_like(release.at("since"), rules.version);
    if (!applied.empty() && version_numbers(since) > wanted) break;
    applied = since;
    for (const Yaml& rule : release.entries()) rules.values[rule.key] = rule.texts();
  }
  const Yaml* known = document.find("newest_version");
  const std::string newest = known ? version_like(*known, rules.version) : usual;
  if (version_numbers(applied) > wanted)
    rules.note =
        fmt::format("{} {} is older than any release that kvplan knows; it gets the rules of {}.",
                    rules.title, rules.version, applied);
  else if (wanted > version_numbers(newest))
    rules.note =
        fmt::format("{} {} is newer than any release that kvplan knows; it gets the rules of {}.",
                    rules.title, rules.version, newest);
  return rules;
}

}  // namespace kvplan
