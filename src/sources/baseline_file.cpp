#include "sources/baseline_file.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "core/errors.h"
#include "core/text.h"
#include "sources/file.h"

namespace kvplan {
namespace {

constexpr Count kBaselineFormat = 1;
constexpr Bytes kMaxBaselineBytes = 64 * kMiB;

Count baseline_integer(const nlohmann::json& value) {
  const bool sane = value.is_number_integer() && std::abs(value.get<double>()) < 1e18;
  if (!sane)
    reject("a figure is not a whole number; write the baseline again with --save-baseline");
  return value.get<Count>();
}

Baseline baseline_from(const nlohmann::json& document) {
  if (const Count format = baseline_integer(document.at("format")); format != kBaselineFormat)
    reject("format {} is not one that this kvplan reads; upgrade, or save it again", format);
  Baseline baseline;
  std::set<std::string> names;
  for (const nlohmann::json& check : document.at("checks")) {
    Snapshot snapshot{.conversations = baseline_integer(check.at("conversations"))};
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
