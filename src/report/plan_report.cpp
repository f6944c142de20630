#include "report/plan_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/shell.h"
#include "core/text.h"
#include "report/json.h"
#include "report/wording.h"

namespace kvplan {
namespace {

std::string split_name(const Parallel& parallel) {
  std::vector<std::string> parts;
  for (const auto& [name, size] : {std::pair{"tp", parallel.tp},
                                   {"pp", parallel.pp},
                                   {"dp", parallel.dp},
                                   {"dcp", parallel.dcp}})
    if (size > 1) parts.push_back(fmt::format("{} {}", name, size));
  return parts.empty() ? "none" : join(parts, " ");
}

std::string plan_headline(const PlanReport& report) {
  if (report.entries.empty())
    return fmt::format("No option of up to {} holds {}.", counted(report.max_gpus, "GPU"),
                       load_name(*report.nearest, report.conversations));
  const HardwareOption& best = report.entries.front().option;
  const Plan& plan = best.plan;
  return fmt::format("{} can hold {} for {}{}", hardware_name(plan),
                     load_name(plan, report.conversations), plan.deployment.model->name,
                     best.cost ? fmt::format(", at {:.2f} an hour", *best.cost) : "");
}

// Where there is no option: how near the search came, and what to relax.
std::vector<std::string> miss_remarks(const PlanReport& report) {
  const Plan& nearest = *report.nearest;
  const Capacity& capacity = nearest.capacity;
  const std::string setup = fmt::format("{} (split: {})", hardware_name(nearest),
                                        split_name(nearest.deployment.parallel));
  const std::string advice =
      "Ask for less, raise --max-gpus, or allow a smaller cache with --kv-dtype bf16,fp8.";
  const auto refusal = refusal_sentence(nearest);
  if (nearest.deployment.refused_at_any_split()) return {*refusal};
  if (report.fewest_gpus > report.max_gpus)
    return {fmt::format("Weights and caches alone need {} or more.",
                        counted(report.fewest_gpus, "GPU")),
            advice};
  if (refusal) return {*refusal, advice};
  if (nearest.fits) return {"The sizes that you allow need more GPUs; raise --max-gpus."};
  if (capacity.low == 0 && capacity.by_memory > 0 && nearest.query.tpot_ms && nearest.speed)
    return {fmt::format("The quickest seen was {:.1f} ms a token on {}, against --tpot {:g}ms.",
                        nearest.speed->expected_ms, setup, *nearest.query.tpot_ms),
            "Relax --tpot, or try narrower weights with --weight-dtype."};
  return {fmt::format("The most seen was {} on {}, limited by {}.", with_commas(capacity.low),
                      setup, capacity.limited_by),
          advice};
}

std::vector<std::string> plan_remarks(const PlanReport& report) {
  std::vector<std::string> remarks =
      report.entries.empty() ? miss_remarks(report) : report.entries.front().option.plan.notes;
  remarks.insert(remarks.end(), report.notes.begin(), report.notes.end());
  return remarks;
}

Table options_table(const PlanReport& report, Format format) {
  Table table{{{"gpus", true},
               {"gpu"},
               {"split"},
               {"cache"},
               {"holds", true},
               {"ms/token", true},
               {"cost/hour", true},
               {"nodes"}}};
  if (format == Format::csv)
    table.columns.insert(table.columns.end(), {{"command"}, {"fit arguments"}});
  for (const auto& [option, args] : report.entries) {
    const Plan& plan = option.plan;
    table.rows.push_back({with_commas(option.gpus), card_name(plan.query.gpu),
                          split_name(plan.deployment.parallel), plan.deployment.dtype.name,
                          with_commas(plan.capacity.low),
                          plan.speed ? fmt::format("{:.1f}", plan.speed->expected_ms) : "",
                          option.cost ? fmt::format("{:.2f}", *option.cost) : "",
                          option.crosses_nodes ? "crosses nodes" : ""});
    if (format == Format::csv)
      table.rows.back().insert(table.rows.back().end(),
                               {shell_line(plan.deployment.command), shell_line(args)});
  }
  // People are spared empty columns; programs get the same ones every time.
  for (Count i = std::ssize(table.columns) - 1; format != Format::csv && i >= 0; --i) {
    if (!std::ranges::all_of(table.rows, [&](const auto& row) { return row[i].empty(); })) continue;
    table.columns.erase(table.columns.begin() + i);
    for (auto& row : table.rows) row.erase(row.begin() + i);
  }
  return table;
}

std::string fit_line(const PlanReport::Entry& entry) {
  return "kvplan fit " + printable(shell_line(entry.args)) + '\n';
}

std::string plan_as_text(const PlanReport& report) {
  std::string text = paragraph(plan_headline(report));
  if (!report.entries.empty()) {
    const PlanReport::Entry& best = report.entries.front();
    text += '\n' + indented(render_table(options_table(report, Format::text), Format::text));
    if (const std::string launch = launch_text(best.option.plan); !launch.empty())
      text += "\n  Launch the first:\n" + indented(launch);
    text += "\n  Its ledger:\n    " + fit_line(best);
  }
  return text + notes_text(plan_remarks(report));
}

std::string plan_as_markdown(const PlanReport& report) {
  std::string text = markdown_text(plan_headline(report)) + '\n';
  if (!report.entries.empty()) {
    text += '\n' + render_table(options_table(report, Format::markdown), Format::markdown);
    // An indented block, which no name can close as it could a fence.
    if (const std::string launch = launch_text(report.entries.front().option.plan); !launch.empty())
      text += "\nLaunch the first:\n\n" + indented(launch);
  }
  for (const std::string& remark : plan_remarks(report))
    text += '\n' + markdown_text(remark) + '\n';
  return text;
}

std::string plan_as_json(const PlanReport& report) {
  JsonOut options = JsonOut::array();
  for (const auto& [option, args] : report.entries) {
    JsonOut entry = {{"gpu", card_name(option.plan.query.gpu)},
                     {"gpus", option.gpus},
                     {"cost_per_hour", option.cost ? JsonOut(*option.cost) : JsonOut()},
                     {"crosses_nodes", option.crosses_nodes},
                     {"args", args}};
    entry.update(fit_json(option.plan));
    options.push_back(std::move(entry));
  }
  return render_json({{"options", std::move(options)},
                      {"notes", report.entries.empty() ? plan_remarks(report) : report.notes}});
}

}  // namespace

std::string render_plan(const PlanReport& report, Format format) {
  if (format == Format::json) return plan_as_json(report);
  if (format == Format::csv) return render_table(options_table(report, format), format);
  return format == Format::markdown ? plan_as_markdown(report) : plan_as_text(report);
}

}  // namespace kvplan
