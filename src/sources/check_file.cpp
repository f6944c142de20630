#include "sources/check_file.h"

#include <algorithm>

#include "core/shell.h"
#include "core/text.h"

namespace kvplan {
namespace {

constexpr Count kCheckFileFormat = 1;
constexpr std::size_t kMaxSettingBytes = 16 * kKiB;  // since every check copies the defaults

double parse_headroom(std::string_view text) {
  const double share = parse_share(text);
  if (share == 0) reject("a headroom of 0 requires nothing; write a share such as 10%");
  if (share == 1) reject("{} is the whole pool; write one per cent as 1%", in_quotes(text));
  return share;
}

void read_requirements(const Yaml& require, Requirements& requirements) {
  require.allow_keys({"conversations", "context", "headroom", "tpot"});
  if (require.entries().empty()) require.fail("is empty; name conversations, context or tpot");
  for (const Yaml& entry : require.entries()) {
    if (entry.key == "conversations") requirements.conversations = entry.as(parse_count);
    if (entry.key == "context") requirements.context = entry.as(parse_tokens);
    if (entry.key == "headroom") requirements.headroom = entry.as(parse_headroom);
    if (entry.key == "tpot") requirements.tpot_ms = entry.as(parse_milliseconds);
  }
}

// Lays a check, or the defaults, over `check`.
void read_check_keys(const Yaml& map, CheckEntry& check) {
  for (const Yaml& entry : map.entries()) {
    if (entry.key == "conversations")
      check.requirements.conversations = entry.as(parse_count);
    else if (entry.key == "engine-args" && entry.kind == Yaml::Kind::list)
      check.settings[entry.key] = {shell_line(entry.texts()), entry.line};
    else if (entry.key != "name" && entry.key != "require")
      check.settings[entry.key] = {entry.text(), entry.line};
    if (const auto set = check.settings.find(entry.key);
        set != check.settings.end() && set->second.value.size() > kMaxSettingBytes)
      entry.fail(fmt::format("is over the limit of {}", format_bytes(kMaxSettingBytes)));
  }
  const Yaml* require = map.find("require");
  if (!require) return;
  read_requirements(*require, check.requirements);
  const auto load = map.get("conversations", parse_count);
  if (load && load != check.requirements.conversations)
    map.at("conversations").fail("differs from the conversations under require; keep one");
}

}  // namespace

CheckFile read_check_file(const Yaml& document, const std::vector<std::string>& option_names) {
  check_format(document, kCheckFileFormat);
  document.allow_keys({"format", "presets", "defaults", "checks"});
  std::vector<std::string> keys = option_names;
  keys.insert(keys.end(), {"model", "require"});

  CheckFile file;
  if (const Yaml* presets = document.find("presets")) file.presets = presets->texts();
  CheckEntry defaults;
  bool require_by_default = false;
  if (const Yaml* given_defaults = document.find("defaults")) {
    require_by_default = given_defaults->find("require") != nullptr;
    given_defaults->allow_keys(keys);
    read_check_keys(*given_defaults, defaults);
  }

  const Yaml& checks = document.at("checks");
  if (checks.kind == Yaml::Kind::null || checks.items().empty())
    checks.fail("there are none, so nothing could fail; add one with name, model and require");
  keys.emplace_back("name");
  std::map<std::string, int> first_lines;
  for (const Yaml& item : checks.items()) {
    item.allow_keys(keys);
    CheckEntry check = defaults;
    check.name = trimmed(item.at("name").text());
    check.line = item.line;
    if (check.name.empty()) item.at("name").fail("is empty");
    const std::string name = in_quotes(check.name);
    if (const auto [first, added] = first_lines.emplace(check.name, check.line); !added)
      item.fail(fmt::format("the name {} is already used on line {}", name, first->second));
    read_check_keys(item, check);
    if (!check.settings.contains("model")) item.fail(fmt::format("check {} names no model", name));
    if (!item.find("require") && !require_by_default)
      item.fail(fmt::format("check {} requires nothing; add require: {{conversations: N}}", name));
    if (check.requirements.headroom && !check.requirements.conversations)
      item.fail(fmt::format("check {} needs conversations for its headroom to be judged at", name));
    file.checks.push_back(std::move(check));
  }
  return file;
}

}  // namespace kvplan
