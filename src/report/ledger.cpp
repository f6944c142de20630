#include "report/ledger.h"

#include <algorithm>

#include "report/table.h"

namespace kvplan {

std::vector<Ledger::Line> ledger_lines(const Plan& plan) {
  const Ledger& ledger = plan.deployment.ledger;
  std::vector<Ledger::Line> lines;
  if (const Bytes outside_bytes = ledger.total_bytes.value_or(0) - ledger.budget_bytes();
      outside_bytes > 0)
    lines.push_back(
        {plan.query.kv_pool_bytes ? "unused" : ledger.outside_label, outside_bytes, false});
  lines.push_back({"weights", ledger.weights_bytes, !plan.deployment.model->exact_weights_bytes});
  for (const Ledger::Line& line : ledger.overhead)
    if (line.bytes != 0) lines.push_back(line);
  lines.push_back({ledger.pool_bytes < 0 ? "missing" : "KV pool", ledger.pool_bytes,
                   ledger.pool_bytes > 0 && ledger.pool_low_bytes != ledger.pool_high_bytes});
  return lines;
}

std::string ledger_text(const Plan& plan) {
  constexpr int kLedgerBarWidth = 32;
  const Ledger& ledger = plan.deployment.ledger;
  const std::vector<Ledger::Line> lines = ledger_lines(plan);
  Bytes total_bytes = 0;
  for (const Ledger::Line& line : lines) total_bytes += line.bytes;
  Table table{{{""}, {"", true}, {""}}};
  const char* title =
      plan.deployment.parallel.gpus() > 1 ? "Memory of the tightest GPU" : "GPU memory";
  const bool whole_card = total_bytes == ledger.total_bytes;
  table.rows.push_back({whole_card ? title : "Memory in use", format_gib(total_bytes), ""});
  for (const Ledger::Line& line : lines)
    table.rows.push_back(
        {"  " + line.label, (line.estimated ? "~" : "") + format_gib(line.bytes),
         bar(ratio(line.bytes, std::max<Bytes>(1, total_bytes)), kLedgerBarWidth)});
  return indented(render_table(table, Format::text));
}

}  // namespace kvplan
