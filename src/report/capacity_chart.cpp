#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "report/chart.h"
#include "report/svg.h"

namespace kvplan {
namespace {

// After Okabe and Ito's colour-blind-safe palette, darkened to serve as text on white.
constexpr std::array<std::string_view, 6> kCurveColours = {"#0072b2", "#c45100", "#007f5c",
                                                           "#a8508a", "#946700", "#444c56"};
constexpr std::array<std::string_view, 3> kCurveDashes = {"none", "7 4", "2 3"};
constexpr double kPlotLeft = 84;
constexpr double kPlotRight = Svg::kWidth - 40;
constexpr double kPlotTop = 84;
constexpr double kPlotBottom = 404;
constexpr double kLegendTop = kPlotBottom + 72;
constexpr double kLegendRow = 22;

// A logarithmic axis, on which capacity that halves as the context doubles is a straight line.
struct LogAxis {
  double least = 1;
  double most = 1;
  double from_pixel = 0;
  double to_pixel = 0;
  double at(Count value) const {
    const double span = std::log(most / least);
    const double share = span > 0 ? std::log(static_cast<double>(value) / least) / span : 0.5;
    return from_pixel + share * (to_pixel - from_pixel);
  }
};

std::string context_tick(Tokens context) {
  if (context % kMiB == 0) return fmt::format("{}m", context / kMiB);
  return context % kKiB == 0 ? fmt::format("{}k", context / kKiB) : with_commas(context);
}

// 1, 2, 5, 10 ... from the last at or below `least` to the first at or above `most`.
std::vector<Count> count_ticks(Count least, Count most) {
  const bool wide = most / least > 5000;
  std::vector<Count> ticks;
  for (Count decade = 1;; decade *= 10) {
    for (const Count step : {1, 2, 5}) {
      if (wide && step > 1) continue;
      if (step * decade <= least) ticks.clear();
      ticks.push_back(step * decade);
      if (ticks.size() > 1 && ticks.back() >= most) return ticks;
    }
  }
}

void draw_axes(Svg& svg, const LogAxis& x, const std::set<Tokens>& contexts, const LogAxis& y,
               const std::vector<Count>& counts) {
  constexpr double kTickSpacing = 52;
  for (const Count count : counts) {
    svg.line({{kPlotLeft, y.at(count)}, {kPlotRight, y.at(count)}}, Svg::kRule, 1);
    svg.text({kPlotLeft - 10, y.at(count) + 4}, with_commas(count), {"end", Svg::kFaintInk, 12});
  }
  double last_pixel = -kTickSpacing;
  for (const Tokens context : contexts) {
    if (x.at(context) - last_pixel < kTickSpacing) continue;
    last_pixel = x.at(context);
    svg.line({{last_pixel, kPlotTop}, {last_pixel, kPlotBottom + 5}}, Svg::kRule, 1);
    svg.text({last_pixel, kPlotBottom + 21}, context_tick(context), {"middle", Svg::kFaintInk, 12});
  }
  svg.text({(kPlotLeft + kPlotRight) / 2, kPlotBottom + 43}, "tokens a conversation",
           {"middle", Svg::kFaintInk});
}

// A logarithmic axis has no zero, so the line breaks where nothing fits.
void draw_curve(Svg& svg, const Curve& curve, const LogAxis& x, const LogAxis& y,
                std::string_view colour, std::string_view dashes) {
  std::vector<std::vector<Svg::Point>> runs(1);
  for (const auto& [context, conversations] : curve.points) {
    if (conversations <= 0) {
      runs.emplace_back();
      continue;
    }
    runs.back().push_back({x.at(context), y.at(conversations)});
    svg.dot(runs.back().back(), colour);
  }
  for (const auto& run : runs)
    if (run.size() > 1) svg.line(run, colour, 2, dashes);
}

std::string legend_label(const Curve& curve) {
  const auto last = std::ranges::find_if(curve.points.rbegin(), curve.points.rend(),
                                         [](const auto& point) { return point.conversations > 0; });
  if (last == curve.points.rend()) return curve.label + " (none fit)";
  if (last == curve.points.rbegin()) return curve.label;
  return fmt::format("{} (none at {})", curve.label, context_tick(std::prev(last)->context));
}

}  // namespace

std::string capacity_svg(const std::string& title, const std::vector<Curve>& curves) {
  std::set<Tokens> contexts;
  std::set<Count> counts;
  std::size_t longest_label = 0;
  for (const Curve& curve : curves) {
    longest_label = std::max(longest_label, legend_label(curve).size());
    for (const auto& [context, conversations] : curve.points) {
      contexts.insert(context);
      if (conversations > 0) counts.insert(conversations);
    }
  }
  if (contexts.empty()) contexts.insert(1);
  if (counts.empty()) counts.insert(1);
  const std::vector<Count> ticks = count_ticks(*counts.begin(), *counts.rbegin());
  const LogAxis x{static_cast<double>(*contexts.begin()), static_cast<double>(*contexts.rbegin()),
                  kPlotLeft, kPlotRight};
  const LogAxis y{static_cast<double>(ticks.front()), static_cast<double>(ticks.back()),
                  kPlotBottom, kPlotTop};

  Svg svg;
  const std::string heading = "Conversations that fit";
  svg.text({Svg::kMargin, 36}, heading, {.size = 17, .bold = true});
  svg.text({Svg::kMargin, 58}, title, {.colour = Svg::kFaintInk}, Svg::kWidth - 2 * Svg::kMargin);
  draw_axes(svg, x, contexts, y, ticks);

  const double legend_width = Svg::kWidth - kPlotLeft - Svg::kMargin;
  const Count columns = std::clamp<Count>(
      static_cast<Count>(legend_width / (7.5 * static_cast<double>(longest_label) + 50)), 1, 4);
  const double column_width = legend_width / static_cast<double>(columns);
  Svg::Point key{kPlotLeft, kLegendTop - kLegendRow};
  for (std::size_t i = 0; i < curves.size(); ++i) {
    const std::string_view colour = kCurveColours[i % kCurveColours.size()];
    const std::string_view dashes = kCurveDashes[i / kCurveColours.size() % kCurveDashes.size()];
    draw_curve(svg, curves[i], x, y, colour, dashes);
    key = i % columns == 0 ? Svg::Point{kPlotLeft, key.y + kLegendRow}
                           : Svg::Point{key.x + column_width, key.y};
    svg.line({key, {key.x + 26, key.y}}, colour, 2.5, dashes);
    svg.text({key.x + 34, key.y + 4.5}, legend_label(curves[i]), {.colour = colour},
             column_width - 40);
  }
  return svg.document(heading + ": " + title, key.y + Svg::kMargin);
}

}  // namespace kvplan
