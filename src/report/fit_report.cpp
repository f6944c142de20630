#include "report/fit_report.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/text.h"
#include "core/weights.h"
#include "planning/compare.h"
#include "report/compare_report.h"
#include "report/json.h"
#include "report/ledger.h"
#include "report/wording.h"

namespace kvplan {
namespace {

std::string range_and_limit(const Capacity& capacity) {
  const std::string range =
      fmt::format("{} to {}; ", with_commas(capacity.low), with_commas(capacity.high));
  return fmt::format("({}limited by {})", capacity.low == capacity.high ? "" : range,
                     capacity.limited_by);
}

std::string headline(const Plan& plan) {
  const Capacity& capacity = plan.capacity;
  const Deployment& deployment = plan.deployment;
  const std::string hardware = hardware_name(plan);
  const auto verb = [](Count count) { return count == 1 ? "fits" : "fit"; };
  if (const auto refusal = refusal_sentence(plan)) return *refusal;
  if (plan.question == Plan::Question::how_many)
    return fmt::format(
        "{} {} on {} {}", load_name(plan, capacity.conversations),
        !plan.fits && capacity.conversations > 0 ? "may fit" : verb(capacity.conversations),
        hardware, range_and_limit(capacity));
  const Count asked = *plan.query.conversations;
  if (plan.question == Plan::Question::how_long && plan.fits)
    return fmt::format("{} of up to {} {} on {} (limited by {})", counted(asked, "conversation"),
                       counted(deployment.context, "token"), verb(asked), hardware,
                       capacity.limited_by);
  if (plan.question == Plan::Question::how_long)
    return fmt::format("At no context is there room for {} on {} (limited by {})",
                       counted(asked, "conversation"), hardware, capacity.limited_by);
  const std::string room =
      fmt::format("room for {} {}", with_commas(capacity.conversations), range_and_limit(capacity));
  if (plan.fits)
    return fmt::format("Yes: {} {} on {}, which has {}", load_name(plan, asked), verb(asked),
                       hardware, room);
  return fmt::format("No: {} {} not fit on {}, which has {}", load_name(plan, asked),
                     capacity.conversations >= asked ? "may" : "will", hardware, room);
}

// A headline that is too long for one line breaks before its bracket.
std::string headline_text(const Plan& plan) {
  const std::string line = headline(plan);
  std::string folded = paragraph(line);
  const std::size_t bracket = line.rfind(" (");
  if (folded.find('\n') + 1 == folded.size() || !line.ends_with(')') ||
      bracket == std::string::npos)
    return folded;
  return paragraph(line.substr(0, bracket)) + paragraph(line.substr(bracket + 1));
}

std::string shape_lines(const Plan& plan) {
  const Deployment& deployment = plan.deployment;
  const Model& model = *deployment.model;
  return paragraph(
             fmt::format("{}: {}, {}, {} parameters in {}", model.name, layout_name(model),
                         counted(std::ssize(model.layers), "layer"),
                         format_parameters(total_parameters(model)), model.weight_format.name),
             "  ") +
         paragraph(
             fmt::format("{}: {} cache, {} a token, {} for {}", engine_name(plan),
                         deployment.dtype.name, format_bytes(plan.bytes_per_token),
                         format_bytes(plan.cache.bytes()), counted(deployment.context, "token")),
             "  ");
}

std::vector<std::string> findings(const Plan& plan) {
  std::vector<std::string> lines;
  if (const auto& traffic = plan.traffic)
    lines.push_back(
        fmt::format("The pool overflows with a risk of at most {:g}%{}. At the mean length ({}) {} "
                    "would fit, at "
                    "the longest ({}) {}.",
                    100 * plan.query.risk,
                    plan.deployment.parallel.dp > 1 ? ", over all replicas together" : "",
                    with_commas(traffic->mean_tokens), with_commas(traffic->at_mean),
                    with_commas(traffic->longest_tokens), with_commas(traffic->at_longest)));
  if (const auto& speed = plan.speed; speed && speed->conversations <= plan.capacity.by_memory)
    lines.push_back(fmt::format(
        "Decode with {}: about {:.1f} ms a token (floor {:.1f}), {} tokens/s; {:.0f}% of the bytes "
        "read are cache.",
        with_commas(speed->conversations), speed->expected_ms, speed->floor_ms,
        with_commas(rounded(speed->tokens_per_second)), 100 * speed->cache_share));
  const Allocation& allocation = plan.deployment.expected;
  if (allocation.logged_tokens && !allocation.refusal) {
    const auto& concurrency = allocation.logged_concurrency;
    lines.push_back(
        fmt::format("The log will show about {}{}.", counted(*allocation.logged_tokens, "token"),
                    concurrency ? fmt::format(" and {:.2f}x concurrency", *concurrency) : ""));
  }
  if (plan.ideal_conversations)
    lines.push_back(fmt::format("With no engine overhead (the textbook count): {}.",
                                with_commas(*plan.ideal_conversations)));
  return lines;
}

std::string changes_text(const Plan& plan) {
  if (plan.changes.empty())
    return plan.fits ? ""
                     : "\n  No single change makes it fit; `kvplan plan` searches other GPUs.\n";
  Table table{{{""}, {"", true}}};
  for (const Change& change : plan.changes)
    table.rows.push_back({"  " + change.options, counted(change.conversations, "conversation")});
  return fmt::format("\n  {}\n{}", plan.fits ? "To fit more:" : "Any one of these makes it fit:",
                     indented(render_table(table, Format::text)));
}

std::string fit_text(const Plan& plan) {
  std::string text = headline_text(plan) + '\n' + shape_lines(plan) + '\n' + ledger_text(plan);
  const std::vector<std::string> lines = findings(plan);
  if (!lines.empty()) text += '\n';
  for (const std::string& line : lines) text += paragraph(line, "  ");
  text += changes_text(plan);
  if (plan.fits && !plan.deployment.command.empty())
    text += "\n  Launch:\n" + indented(launch_text(plan));
  return text + notes_text(plan.notes);
}

}  // namespace

std::string render_fit(const Plan& plan, Format format) {
  if (format == Format::json) return render_json(fit_json(plan));
  if (format == Format::text) return fit_text(plan);
  return render_comparison({comparison_row(plan)}, format);
}

}  // namespace kvplan
