#include "report/check_wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/text.h"
#include "report/wording.h"

namespace kvplan {
namespace {

std::string finding_figure(Finding::Subject subject, double value) {
  if (subject == Finding::Subject::headroom) return fmt::format("{:.3g}%", 100 * value);
  if (subject == Finding::Subject::tpot) return fmt::format("{:.4g} ms", value);
  return with_commas(rounded(value));
}

std::string finding_line(const Finding& finding, const Plan& plan) {
  using enum Finding::Subject;
  const auto figure = [&](double value) { return finding_figure(finding.subject, value); };
  const bool overflows = finding.subject == headroom && finding.actual < 0;
  std::string line = fmt::format(
      "{}: {}, {} {}", subject_name(finding.subject), overflows ? "none" : figure(finding.actual),
      figure(finding.required), finding.subject == tpot ? "allowed" : "required");
  if (finding.holds || overflows) return line;
  line += fmt::format("; {} {}", figure(std::abs(finding.actual - finding.required)),
                      finding.subject == tpot ? "over" : "short");
  if (finding.subject != conversations) return line;
  if (static_cast<double>(plan.capacity.conversations) >= finding.required)
    return line + fmt::format(" at the low end, though {} are expected",
                              with_commas(plan.capacity.conversations));
  return line + ", limited by " + plan.capacity.limited_by;
}

void add_drift_lines(std::vector<std::string>& lines, const Drift& drift, double max_drop) {
  if (!drift.before) {
    lines.emplace_back(drift.holds ? "baseline: this check is new"
                                   : "baseline: this check is new while another is gone, as after "
                                     "a rename; save the baseline again");
    return;
  }
  if (*drift.before == drift.after) {
    lines.push_back("baseline: still " + counted(drift.after, "conversation"));
    return;
  }
  lines.push_back(fmt::format("baseline: from {} to {}", with_commas(*drift.before),
                              counted(drift.after, "conversation")));
  if (drift.after > *drift.before) return;
  lines.back() +=
      fmt::format(", down {:.3g}% with {:g}% allowed",
                  100 * ratio(*drift.before - drift.after, *drift.before), 100 * max_drop);
  for (const auto& [line, before_bytes, after_bytes] : drift.moves)
    lines.push_back(fmt::format("moved: {}, from {} to {} ({}{})", line, format_bytes(before_bytes),
                                format_bytes(after_bytes), after_bytes > before_bytes ? '+' : '-',
                                format_bytes(std::abs(after_bytes - before_bytes))));
  const auto or_none = [](const std::string& value) { return value.empty() ? "none" : value; };
  for (const auto& [name, before, after] : drift.settings)
    lines.push_back(
        fmt::format("changed: {}, from {} to {}", name, or_none(before), or_none(after)));
}

}  // namespace

std::string_view subject_name(Finding::Subject subject) {
  constexpr std::array kNames = {"conversations", "context", "headroom", "tpot"};
  return kNames.at(static_cast<std::size_t>(subject));
}

std::string check_setup(const CheckResult& check) {
  const Plan& plan = check.judgement.plan;
  return fmt::format("{} on {}, {}, context {}", plan.deployment.model->name, hardware_name(plan),
                     engine_name(plan), with_commas(plan.deployment.context));
}

std::vector<std::string> check_facts(const CheckResult& check, double max_drop) {
  const Plan& plan = check.judgement.plan;
  std::vector<std::string> lines;
  if (const auto refusal = refusal_sentence(plan))
    lines.push_back(*refusal);
  else if (!plan.fits && !plan.query.conversations)
    lines.push_back("no conversation fits, limited by " + plan.capacity.limited_by);
  for (const Finding& finding : check.judgement.findings)
    lines.push_back(finding_line(finding, plan));
  if (check.drift) add_drift_lines(lines, *check.drift, max_drop);
  return lines;
}

std::vector<std::string> check_advice(const CheckResult& check) {
  if (check.passed()) return {};
  if (check.judgement.holds) return {"to accept this, write the baseline with --save-baseline"};
  std::vector<std::string> lines;
  lines.reserve(check.judgement.plan.changes.size());
  for (const Change& change : check.judgement.plan.changes)
    lines.push_back((lines.empty() ? "passes with " : "or with ") + change.options);
  if (lines.empty()) lines.emplace_back("no single change passes; kvplan plan searches other GPUs");
  return lines;
}

std::string check_tally(const CheckReport& report) {
  const std::string all = counted(std::ssize(report.checks), "check");
  const Count failed = report.failures();
  return failed == 0 ? all + " passed" : fmt::format("{} of {} failed", with_commas(failed), all);
}

std::vector<std::string> check_notices(const CheckReport& report) {
  std::vector<std::string> notices;
  notices.reserve(report.removed.size());
  for (const std::string& name : report.removed)
    notices.push_back(fmt::format("Check {} is in the baseline but is gone.", in_quotes(name)));
  if (report.save_withheld)
    notices.emplace_back(
        "The baseline was not saved, since the comparison failed; to accept the change, save it "
        "without --baseline.");
  // Each note once, however many checks share it.
  std::map<std::string_view, std::vector<const CheckResult*>> noted;
  for (const CheckResult& check : report.checks)
    for (const std::string& note : check.judgement.plan.notes) noted[note].push_back(&check);
  for (const auto& [note, checks] : noted)
    notices.push_back(fmt::format(
        "{}{}: {}", in_quotes(checks.front()->name),
        checks.size() > 1 ? " and " + counted(std::ssize(checks) - 1, "other") : "", note));
  return notices;
}

}  // namespace kvplan
