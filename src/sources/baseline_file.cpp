#include "sources/baseline_file.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <set>
#include <tuple>

#include "core/errors.h"
#include "core/text.h"
#include "sources/file.h"

namespace kvplan {
namespace {

constexpr Count kBaselineFormat = 1;
constexpr Bytes kMaxBaselineBytes = 32 * kMiB;
constexpr Count kMaxBaselineValues = 2'000'000;
constexpr int kMaxBaselineDepth = 8;

Count baseline_integer(const nlohmann::json& value) {
  const bool sane = value.is_number_integer() && std::abs(value.get<double>()) < 1e18;
  if (!sane)
    reject("a figure is not a whole number; write the baseline again with --save-baseline");
  return value.get<Count>();
}

// Before a tree is built, which would be large and would keep only the last of two equal keys.
void check_baseline_shape(std::string_view text) {
  using Event = nlohmann::json::parse_event_t;
  if (std::ranges::count(text, ',') > kMaxBaselineValues)
    reject("over {}, too many for a baseline", counted(kMaxBaselineValues, "value"));
  std::array<std::set<std::string>, kMaxBaselineDepth + 1> keys;
  const auto discard = [&](int depth, Event event, const nlohmann::json& value) {
    if (depth >= kMaxBaselineDepth) reject("nested too deep for a baseline");
    if (event == Event::object_start) keys.at(depth + 1).clear();
    if (event == Event::key && !keys.at(depth).insert(value.get<std::string>()).second)
      reject("the key {} is given twice; save the baseline again",
             in_quotes(value.get<std::string>()));
    return false;
  };
  std::ignore = nlohmann::json::parse(text, discard);
}

Baseline baseline_from(const nlohmann::json& document) {
  if (const Count format = baseline_integer(document.at("format")); format != kBaselineFormat)
    reject("format {} is not one that this kvplan reads; upgrade, or save it again", format);
  Baseline baseline;
  std::set<std::string> names;
  for (const nlohmann::json& check : document.at("checks")) {
    Snapshot snapshot{.conversations = baseline_integer(check.at("conversations"))};
    if (snapshot.conversations < 0) reject("a count is negative; save the baseline again");
    check.at("name").get_to(snapshot.name);
    check.at("settings").get_to(snapshot.settings);
    for (const auto& [label, bytes] : check.at("ledger_bytes").items())
      snapshot.ledger[label] = baseline_integer(bytes);
    if (!names.insert(snapshot.name).second)
      reject("check {} appears twice; save the baseline again", in_quotes(snapshot.name));
    baseline.push_back(std::move(snapshot));
  }
  return baseline;
}

}  // namespace

Baseline parse_baseline(std::string_view text) {
  try {
    check_baseline_shape(text);
    return baseline_from(nlohmann::json::parse(text));
  } catch (const nlohmann::json::exception& error) {
    const std::string_view what = error.what();
    reject("not a baseline ({}); write one with --save-baseline",
           printable(what.substr(what.find(' ') + 1, 120)));
  }
}

Baseline read_baseline(const std::string& path) {
  const std::string text = read_text_file(path, kMaxBaselineBytes);
  return blaming(printable(path), [&] { return parse_baseline(text); });
}

std::string write_baseline(Baseline baseline) {
  using Json = nlohmann::ordered_json;
  std::ranges::sort(baseline, {}, &Snapshot::name);
  Json checks = Json::array();
  for (const Snapshot& snapshot : baseline)
    checks.push_back({{"name", snapshot.name},
                      {"conversations", snapshot.conversations},
                      {"settings", snapshot.settings},
                      {"ledger_bytes", snapshot.ledger}});
  const Json document = {{"format", kBaselineFormat}, {"checks", std::move(checks)}};
  return document.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace kvplan
