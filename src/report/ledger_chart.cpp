#include <fmt/core.h>

#include <algorithm>

#include "core/text.h"
#include "report/chart.h"
#include "report/ledger.h"
#include "report/svg.h"
#include "report/wording.h"

namespace kvplan {
namespace {

constexpr double kLabelRight = 220;
constexpr double kFigureRight = 324;
constexpr double kBarLeft = 340;
constexpr double kBarRoom = Svg::kWidth - Svg::kMargin - kBarLeft;
constexpr double kLedgerRow = 30;

std::string_view ledger_colour(const Ledger::Line& line, bool is_pool) {
  if (is_pool) return line.bytes < 0 ? "#c42b1c" : "#007f5c";
  return line.label == "weights" ? "#0072b2" : "#8c959f";
}

std::string ledger_heading(const Plan& plan) {
  const std::string hardware = hardware_name(plan);
  if (plan.deployment.expected.refusal)
    return fmt::format("{} {} on {}", plan.query.engine->title, refusal_phrase(plan.deployment),
                       hardware);
  return fmt::format("{} on {}", load_name(plan, plan.capacity.conversations), hardware);
}

}  // namespace

// A waterfall: each line starts where the last one ended, and a shortfall runs backwards.
std::string ledger_svg(const Plan& plan) {
  const std::vector<Ledger::Line> lines = ledger_lines(plan);
  Bytes total_bytes = 0;
  Bytes widest_bytes = 1;
  for (const Ledger::Line& line : lines) {
    total_bytes += line.bytes;
    widest_bytes = std::max(widest_bytes, total_bytes);
  }
  const auto pixel = [&](Bytes bytes) {
    return kBarLeft + kBarRoom * ratio(std::max<Bytes>(0, bytes), widest_bytes);
  };

  Svg svg;
  const std::string heading = ledger_heading(plan);
  const EngineRules& engine = *plan.query.engine;
  const double room = Svg::kWidth - 2 * Svg::kMargin;
  svg.text({Svg::kMargin, 36}, heading, {.size = 17, .bold = true}, room);
  svg.text({Svg::kMargin, 58},
           fmt::format("{}, {}, {} cache; ~ marks an estimate", plan.deployment.model->name,
                       trimmed(engine.title + ' ' + engine.version), plan.deployment.dtype.name),
           {.colour = Svg::kFaintInk}, room);

  double top = 80;
  const auto draw_row = [&](const Ledger::Line& line, Bytes from_bytes, std::string_view colour,
                            bool bold) {
    const double from = pixel(from_bytes);
    const double to = pixel(from_bytes + line.bytes);
    svg.text({kLabelRight, top + 15}, line.label, {.anchor = "end", .bold = bold},
             kLabelRight - 12);
    svg.text({kFigureRight, top + 15},
             (line.estimated ? "~" : "") + format_gib(std::abs(line.bytes)),
             {.anchor = "end", .bold = bold});
    svg.box({std::min(from, to), top}, std::max(1.0, std::abs(to - from)), 20, colour);
    top += kLedgerRow;
  };
  const bool whole_card = total_bytes == plan.deployment.ledger.total_bytes;
  const char* card = plan.deployment.parallel.gpus() > 1 ? "The tightest GPU" : "GPU memory";
  draw_row({whole_card ? card : "Memory in use", total_bytes, false}, 0, Svg::kRule, true);
  Bytes used_bytes = 0;
  for (const Ledger::Line& line : lines) {
    const bool is_pool = &line == &lines.back();
    draw_row(line, used_bytes, ledger_colour(line, is_pool), is_pool);
    used_bytes += line.bytes;
  }
  svg.line({{pixel(total_bytes), 76}, {pixel(total_bytes), top - 6}}, Svg::kFaintInk, 1, "3 3");
  return svg.document(heading, top + 14);
}

}  // namespace kvplan
