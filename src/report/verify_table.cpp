#include <fmt/core.h>

#include <algorithm>

#include "core/text.h"
#include "report/verify_report.h"
#include "report/verify_wording.h"

namespace kvplan {
namespace {

std::vector<std::string> verification_row(const Verification& result) {
  const MeasuredSpeed* speed = result.speed();
  std::vector<std::string> row{std::to_string(result.card.number), result.variant,
                               result.plan ? with_commas(result.plan->deployment.context) : "",
                               result.plan ? with_commas(result.plan->capacity.by_memory) : "",
                               result.measured ? with_commas(result.measured->conversations) : ""};
  if (speed) {
    row.insert(row.end(),
               {speed->attention_gb_s ? whole_number(*speed->attention_gb_s) : "",
                whole_number(speed->ceiling.gb_s()), with_commas(speed->conversations),
                step_time(speed->step.median_ms), whole_number(speed->tokens_per_second())});
  }
  row.resize(10);
  row.emplace_back(result.holds() ? "ok" : "FAILED");
  return row;
}

bool one_card(const std::vector<Verification>& results) {
  return results.front().card.number == results.back().card.number;
}

Table verification_table(const std::vector<Verification>& results) {
  Table table{{{"GPU", true},
               {"attention"},
               {"context", true},
               {"predicted", true},
               {"measured", true},
               {"GB/s", true},
               {"ceiling", true},
               {"batch", true},
               {"step ms", true},
               {"tok/s", true},
               {"result"}}};
  for (const Verification& result : results) table.rows.push_back(verification_row(result));
  return table;
}

// Removes a column in which the rows agree, and returns what they said.
std::optional<std::string> lift_column(Table& table, std::size_t column) {
  std::string common;
  for (const auto& row : table.rows) {
    if (common.empty()) common = row[column];
    if (!row[column].empty() && row[column] != common) return std::nullopt;
  }
  const auto at = static_cast<std::ptrdiff_t>(column);
  table.columns.erase(table.columns.begin() + at);
  for (auto& row : table.rows) row.erase(row.begin() + at);
  return common;
}

// Failures, then notes, each given once with the rows that have it, unless all do.
std::vector<std::string> remarks(const std::vector<Verification>& results) {
  std::vector<std::pair<std::string, std::vector<std::string>>> owners;
  const auto add = [&](const Verification& result, const std::vector<std::string>& sentences) {
    const std::string card = one_card(results) ? "" : fmt::format("GPU {}", result.card.number);
    for (const std::string& sentence : sentences) {
      auto entry = std::ranges::find(owners, sentence, [](const auto& each) { return each.first; });
      if (entry == owners.end()) entry = owners.insert(entry, {sentence, {}});
      entry->second.emplace_back(trimmed(card + " " + result.variant));
    }
  };
  for (const Verification& result : results) add(result, result.failures);
  for (const Verification& result : results) add(result, verify_notes(result));
  std::vector<std::string> lines;
  lines.reserve(owners.size());
  for (const auto& [sentence, rows] : owners)
    lines.push_back(rows.size() == results.size() ? sentence : join(rows) + ": " + sentence);
  return lines;
}

}  // namespace

std::string render_verifications(const std::vector<Verification>& results, Format format) {
  if (format == Format::json) return verifications_json(results);
  Table table = verification_table(results);
  if (format == Format::csv) return render_table(table, format);
  std::vector<std::string> lines = remarks(results);
  lines.emplace_back(
      "Counts and speeds are measured; the engine's overhead is reserved on an estimate. GB/s is "
      "attention's, and the ceiling a pure read's.");
  if (format == Format::markdown) {
    std::string text = render_table(table, format);
    for (const std::string& line : lines) text += "\n" + markdown_text(line) + "\n";
    return text;
  }

  // A card that could not be used has no plan, but some card could.
  const Verification& first =
      *std::ranges::find_if(results, [](const auto& result) { return result.plan.has_value(); });
  std::string headline =
      fmt::format("{} of {} verified on {}", std::ranges::count_if(results, &Verification::holds),
                  results.size(), first.card.host);
  std::string setup = verify_setup(*first.plan);
  if (const auto context = lift_column(table, 2))
    setup += fmt::format("; conversations of {} tokens", *context);
  if (const auto variant = lift_column(table, 1); variant && !variant->empty())
    setup += "; " + *variant;
  if (lift_column(table, 0))
    headline += fmt::format(", GPU {}: {}", first.card.number, first.card.name);
  return paragraph(headline) + "\n" + paragraph(setup, "  ") + "\n" +
         indented(render_table(table, format)) + notes_text(lines);
}

}  // namespace kvplan
