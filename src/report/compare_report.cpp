#include "report/compare_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "core/text.h"
#include "report/compare_labels.h"
#include "report/json.h"
#include "report/wording.h"

namespace kvplan {
namespace {

using Rows = std::vector<ComparisonRow>;

struct Tradeoff {
  std::string_view variant;
  std::string_view text;
};
constexpr std::array kTradeoffs = std::to_array<Tradeoff>({
    {"MHA", "MHA is the baseline for quality, and has the largest cache."},
    {"GQA", "GQA shares each KV head among a group, and stays near MHA in quality."},
    {"MQA", "MQA keeps one KV head, and loses quality and training stability for it."},
    {"MLA", "MLA stores one latent for all heads, and pays for it in compute."},
    {"window", "A windowed layer cannot attend to tokens older than its window."},
});

template <typename Cell>
void add_column(Table& table, const Rows& rows, const Table::Column& column, const Cell& cell) {
  table.columns.push_back(column);
  table.rows.resize(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) table.rows[i].push_back(cell(rows[i]));
}

// Every column, in plain numbers, so that scripts can rely on it.
Table full_table(const Rows& rows) {
  Table table;
  for (const Dimension& dimension : dimensions())
    add_column(table, rows, {dimension.title, dimension.numeric}, dimension.value);
  const auto add_count = [&](const char* title, const auto& count) {
    add_column(table, rows, {title, true},
               [&](const auto& r) { return with_commas(count(r.plan)); });
  };
  add_count("bytes_per_token", [](const Plan& p) { return p.bytes_per_token; });
  add_column(table, rows, {"mha_factor", true}, [](const auto& r) {
    return r.mha_factor ? fmt::format("{:.2f}", *r.mha_factor) : "";
  });
  add_count("bytes_per_conversation", [](const Plan& p) { return p.cache.bytes(); });
  add_count("conversations", [](const Plan& p) { return p.capacity.conversations; });
  add_count("conversations_low", [](const Plan& p) { return p.capacity.low; });
  add_column(table, rows, {"expected_ms", true}, [](const auto& r) {
    return r.plan.speed ? fmt::format("{:.2f}", r.plan.speed->expected_ms) : "";
  });
  add_column(table, rows, {"fits"}, [](const auto& r) { return r.plan.fits ? "true" : "false"; });
  add_column(table, rows, {"limited_by"}, [](const auto& r) { return r.plan.capacity.limited_by; });
  return table;
}

Table reading_table(const Rows& rows, bool with_bars) {
  Table table;
  for (const Dimension& dimension : dimensions())
    if (dimension.varies(rows) || dimension.title == std::string_view("attention"))
      add_column(table, rows, {dimension.title, dimension.numeric}, dimension.value);
  add_column(table, rows, {"a token", true},
             [](const auto& r) { return format_bytes(r.plan.bytes_per_token); });
  add_column(table, rows, {"vs MHA", true}, [](const auto& r) {
    return r.mha_factor ? fmt::format("{:.1f}x", *r.mha_factor) : "-";
  });
  add_column(table, rows, {"conversations", true},
             [](const auto& r) { return with_commas(r.plan.capacity.conversations); });
  if (rows[0].plan.question == Plan::Question::whether)
    add_column(table, rows, {"enough"}, [](const auto& r) { return r.plan.fits ? "yes" : "no"; });
  if (!with_bars) return table;

  const std::size_t used = render_table(table, Format::text).find('\n');
  const int width = std::clamp(76 - static_cast<int>(used), 8, 32);
  Count most = 1;
  for (const auto& row : rows) most = std::max(most, row.plan.capacity.conversations);
  add_column(table, rows, {""},
             [&](const auto& r) { return bar(ratio(r.plan.capacity.conversations, most), width); });
  return table;
}

// What the variants cost, why a row is short of its memory's count, and what holds for all rows.
std::vector<std::string> comparison_notes(const Rows& rows) {
  std::vector<std::string> notes;
  for (const Tradeoff& tradeoff : kTradeoffs)
    if (std::ranges::any_of(rows, [&](const auto& row) {
          return row.attention.find(tradeoff.variant) != std::string::npos;
        }))
      notes.emplace_back(tradeoff.text);
  const std::vector<std::string> labels = row_labels(rows);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Plan& plan = rows[i].plan;
    const std::string row =
        fmt::format("{} at {}", labels[i], counted(plan.deployment.context, "token"));
    if (const auto& refusal = plan.deployment.expected.refusal)
      notes.push_back(fmt::format("{} {}: {}", row, refusal_phrase(plan.deployment), *refusal));
    else if (plan.capacity.conversations < plan.capacity.by_memory)
      notes.push_back(fmt::format("{} is limited by {}; memory holds {}.", row,
                                  plan.capacity.limited_by, with_commas(plan.capacity.by_memory)));
  }
  for (const std::string& note : rows[0].plan.notes) {
    const auto has_it = [&](const auto& r) { return std::ranges::count(r.plan.notes, note) > 0; };
    if (std::ranges::all_of(rows, has_it)) notes.push_back(note);
  }
  return notes;
}

}  // namespace

std::string render_comparison(const Rows& rows, Format format) {
  if (format == Format::csv) return render_table(full_table(rows), format);
  if (format == Format::json) {
    JsonOut list = JsonOut::array();
    for (const ComparisonRow& row : rows) {
      list.push_back(fit_json(row.plan));
      list.back()["cache"]["mha_factor"] = row.mha_factor ? JsonOut(*row.mha_factor) : JsonOut();
    }
    return render_json({{"rows", list}});
  }
  const std::string table = render_table(reading_table(rows, format == Format::text), format);
  if (format == Format::text)
    return paragraph(what_is_common(rows)) + '\n' + indented(table) +
           notes_text(comparison_notes(rows));
  std::string text = markdown_text(what_is_common(rows)) + "\n\n" + table + '\n';
  for (const std::string& note : comparison_notes(rows)) text += "- " + markdown_text(note) + '\n';
  return text;
}

}  // namespace kvplan
