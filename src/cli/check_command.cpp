#include <algorithm>

#include "cli/commands.h"
#include "cli/make_query.h"
#include "core/text.h"
#include "report/check_report.h"
#include "sources/baseline_file.h"
#include "sources/check_file.h"
#include "sources/file.h"

namespace kvplan {
namespace {

double parse_max_drop(std::string_view text) {
  const double share = parse_share(text);
  if (share == 1) reject("{} allows any loss; write one per cent as 1% or 0.01", in_quotes(text));
  return share;
}

// Errors point at the key's line where they begin with its option, and else at the check's.
[[noreturn]] void reject_check(const CheckEntry& check, const std::string& file,
                               std::string_view message) {
  int line = check.line;
  for (const auto& [key, setting] : check.settings)
    if (message.starts_with("--" + key + ':') || message.starts_with("--" + key + ' '))
      line = setting.line;
  reject("{}:{}: check {}: {}", printable(file), line, in_quotes(check.name), message);
}

Query check_query(const CheckEntry& check, const std::string& file, Catalog& catalog) {
  Options options{.folder = folder_of(file)};
  for (const auto& [key, setting] : check.settings) options.set(key, setting.value);
  return make_query(*options.text("model"), options, catalog);
}

// Every check is read before any is judged, so that a typo in the last one shows at once.
std::vector<CheckResult> run_checks(const std::vector<CheckEntry>& checks, const std::string& file,
                                    Catalog& catalog) {
  std::vector<Query> queries;
  std::vector<CheckResult> results;
  queries.reserve(checks.size());
  results.reserve(checks.size());
  std::size_t i = 0;
  try {
    for (; i < checks.size(); ++i) queries.push_back(check_query(checks[i], file, catalog));
    for (i = 0; i < checks.size(); ++i) {
      Judgement judgement = judge(std::move(queries[i]), checks[i].requirements);
      judgement.plan.deployment.shard = {};  // Most of a result's memory, and in no report.
      results.push_back({checks[i].name, checks[i].line, std::move(judgement)});
    }
  } catch (const InputError& error) {
    reject_check(checks[i], file, error.what());
  }
  return results;
}

void apply_baseline(CheckReport& report, const Options& options) {
  const auto compared_path = options.path("baseline");
  const auto saved_path = options.path("save-baseline");
  if (!compared_path && !saved_path) return;
  Baseline present;
  for (const CheckResult& check : report.checks)
    present.push_back(take_snapshot(check.name, check.judgement.plan));
  if (compared_path) {
    const Baseline baseline = read_baseline(*compared_path);
    const BaselineComparison comparison = blaming(printable(*compared_path), [&] {
      return compare_with_baseline(baseline, present, report.max_drop);
    });
    for (std::size_t i = 0; i < report.checks.size(); ++i)
      report.checks[i].drift = comparison.drifts[i];
    report.removed = comparison.removed;
    // Saving over a failed comparison would let the same change pass on a second run.
    report.save_withheld = saved_path && !std::ranges::all_of(comparison.drifts, &Drift::holds);
  }
  if (saved_path && !report.save_withheld) write_file(*saved_path, write_baseline(present));
}

}  // namespace

Outcome run_check(const Options& options) {
  if (options.has("max-drop") && !options.has("baseline")) reject("--max-drop needs --baseline");
  CheckReport report{.file = options.operands.empty() ? "kvplan.yaml" : options.operands[0],
                     .max_drop = options.get("max-drop", parse_max_drop).value_or(0)};
  if (const auto saved = options.path("save-baseline");
      saved && (*saved == "-" || same_file(*saved, report.file)))
    reject("--save-baseline needs a file of its own, such as capacity.json");
  const CheckFile file = read_check_file(read_yaml_file(report.file), query_option_names());

  Options with_presets = options;
  for (const std::string& path : file.presets)
    with_presets.values["presets"].push_back(path_in(folder_of(report.file), path));
  Catalog catalog = make_catalog(with_presets);
  report.checks = run_checks(file.checks, report.file, catalog);
  apply_baseline(report, options);
  return {render_check(report, options.format()), report.failures() == 0};
}

}  // namespace kvplan
