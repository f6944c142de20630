#include "report/check_report.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/text.h"
#include "report/check_wording.h"
#include "report/json.h"
#include "report/xml.h"

namespace kvplan {
namespace {

std::vector<std::string> check_lines(const CheckResult& check, const CheckReport& report) {
  std::vector<std::string> lines = check_facts(check, report.max_drop);
  for (std::string& line : check_advice(check)) lines.push_back(std::move(line));
  return lines;
}

std::string check_as_text(const CheckReport& report) {
  std::string text;
  for (const CheckResult& check : report.checks) {
    if (check.passed()) {
      text += fmt::format("ok    {}\n", printable(check.name));
    } else {
      text += fmt::format("FAIL  {} ({}:{})\n", printable(check.name), printable(report.file),
                          check.line);
      text += paragraph("model: " + check_setup(check), "        ").erase(0, 2);
    }
    for (const std::string& line : check_lines(check, report))
      text += paragraph(line, "        ").erase(0, 2);
  }
  return text + notes_text(check_notices(report)) + '\n' + check_tally(report) + '\n';
}

std::string check_as_table(const CheckReport& report, Format format) {
  Table table{
      {{"check"}, {"result"}, {"setup"}, {"conversations", true}, {"findings"}, {"remedy"}}};
  for (const CheckResult& check : report.checks)
    table.rows.push_back({check.name, check.passed() ? "ok" : "FAIL", check_setup(check),
                          with_commas(check.judgement.plan.capacity.low),
                          join(check_facts(check, report.max_drop), ". "),
                          join(check_advice(check))});
  if (format == Format::csv) return render_table(table, format);
  std::string notices;
  for (const std::string& notice : check_notices(report))
    notices += "- " + markdown_text(notice) + '\n';
  return fmt::format("**kvplan: {}**\n\n{}{}{}", check_tally(report), render_table(table, format),
                     notices.empty() ? "" : "\n", notices);
}

std::string check_as_junit(const CheckReport& report) {
  const std::string file = xml_text(report.file);
  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      "<testsuites {0}>\n  <testsuite {0}>\n",
      fmt::format(R"(name="kvplan" tests="{}" failures="{}" errors="0")", report.checks.size(),
                  report.failures()));
  for (const CheckResult& check : report.checks) {
    std::vector<std::string> lines = check_lines(check, report);
    std::ranges::transform(lines, lines.begin(), xml_text);
    const std::string body = xml_text(check_setup(check)) + '\n' + join(lines, "\n");
    xml += fmt::format("    <testcase classname=\"kvplan\" name=\"{}\" file=\"{}\" line=\"{}\">\n",
                       xml_text(check.name), file, check.line);
    xml += check.passed() ? fmt::format("      <system-out>{}</system-out>\n", body)
                          : fmt::format("      <failure message=\"{}\">{}</failure>\n",
                                        join(lines, ". "), body);
    xml += "    </testcase>\n";
  }
  return xml + "  </testsuite>\n</testsuites>\n";
}

// A workflow command's message ends at a line break, and its properties at ',' and ':' too.
std::string annotation_text(std::string_view text, std::string_view reserved = "%") {
  std::string escaped;
  for (const char c : printable(text))
    escaped += reserved.find(c) == std::string_view::npos ? std::string(1, c)
                                                          : fmt::format("%{:02X}", int{c});
  return escaped;
}

std::string check_as_annotations(const CheckReport& report) {
  const auto property = [](std::string_view text) { return annotation_text(text, "%,:"); };
  const std::string file = property(report.file.substr(report.file.starts_with("./") ? 2 : 0));
  std::string text;
  for (const CheckResult& check : report.checks) {
    if (check.passed()) continue;
    text +=
        fmt::format("::error file={},line={},title={}::{}", file, check.line,
                    property("kvplan check " + check.name), annotation_text(check_setup(check)));
    for (const std::string& line : check_lines(check, report))
      text += "%0A" + annotation_text(line);
    text += '\n';
  }
  for (const std::string& notice : check_notices(report))
    text += fmt::format("::notice file={},title=kvplan::{}\n", file, annotation_text(notice));
  return text + check_tally(report) + '\n';
}

JsonOut drift_json(const Drift& drift) {
  JsonOut moved = JsonOut::array();
  for (const auto& [line, before_bytes, after_bytes] : drift.moves)
    moved.push_back({{"line", line}, {"before_bytes", before_bytes}, {"after_bytes", after_bytes}});
  JsonOut changed = JsonOut::array();
  for (const auto& [name, before, after] : drift.settings)
    changed.push_back({{"setting", name}, {"before", before}, {"after", after}});
  return {{"passed", drift.holds},
          {"before", drift.before ? JsonOut(*drift.before) : JsonOut()},
          {"after", drift.after},
          {"moved", std::move(moved)},
          {"changed", std::move(changed)}};
}

JsonOut finding_json(const Finding& finding) {
  const bool whole = finding.subject == Finding::Subject::conversations ||
                     finding.subject == Finding::Subject::context;
  const auto number = [&](double value) {
    return whole ? JsonOut(rounded(value)) : JsonOut(value);
  };
  return {{"name", subject_name(finding.subject)},
          {"required", number(finding.required)},
          {"actual", number(finding.actual)},
          {"passed", finding.holds}};
}

std::string check_as_json(const CheckReport& report) {
  JsonOut document = {{"passed", report.failures() == 0},
                      {"file", report.file},
                      {"failures", report.failures()},
                      {"removed", report.removed},
                      {"checks", JsonOut::array()}};
  for (const CheckResult& check : report.checks) {
    JsonOut requirements = JsonOut::array();
    for (const Finding& finding : check.judgement.findings)
      requirements.push_back(finding_json(finding));
    JsonOut entry = {{"name", check.name},
                     {"line", check.line},
                     {"passed", check.passed()},
                     {"requirements", std::move(requirements)},
                     {"baseline", check.drift ? drift_json(*check.drift) : JsonOut()}};
    entry.update(fit_json(check.judgement.plan));
    document["checks"].push_back(std::move(entry));
  }
  return render_json(document);
}

}  // namespace

std::string render_check(const CheckReport& report, Format format) {
  switch (format) {
    case Format::text:
      return check_as_text(report);
    case Format::json:
      return check_as_json(report);
    case Format::junit:
      return check_as_junit(report);
    case Format::github:
      return check_as_annotations(report);
    default:
      return check_as_table(report, format);
  }
}

}  // namespace kvplan
