#include <algorithm>

#include "cli/commands.h"
#include "cli/make_query.h"
#include "core/text.h"
#include "planning/fit.h"
#include "report/chart.h"
#include "report/compare_labels.h"
#include "report/compare_report.h"
#include "sources/file.h"

namespace kvplan {
namespace {

constexpr std::size_t kMostComparedRows = 10'000;

std::vector<std::string> compared_models(const Options& options) {
  std::vector<std::string> models;
  for (const std::string& operand : options.operands)
    for (const std::string& model :
         path_exists(operand) ? std::vector{operand} : split(operand, ','))
      models.push_back(model);
  return models;
}

// Every combination of the list options; the last one varies fastest.
std::vector<Options> option_combinations(const Options& options, std::size_t models) {
  std::vector<Options> combinations = {options};
  combinations[0].operands.clear();
  for (const char* name : {"attention", "gpu", "tp", "kv-dtype", "context"}) {
    const std::vector<std::string> items = options.list(name);
    if (combinations.size() * std::max<std::size_t>(1, items.size()) * models > kMostComparedRows)
      reject("these lists make over {} rows; shorten them", with_commas(kMostComparedRows));
    if (items.empty()) continue;
    std::vector<Options> wider;
    for (Options& partial : combinations) {
      for (const std::string& item : items) {
        partial.set(name, item);
        wider.push_back(partial);
      }
    }
    combinations = std::move(wider);
  }
  return combinations;
}

// Doubles the context from 1k up to the model's limit, and at most 1m.
std::vector<Curve::Point> swept_points(const Plan& plan) {
  constexpr Tokens kShortest = 1024;
  constexpr Tokens kLongest = 1024 * kShortest;
  const Tokens limit = std::min(kLongest, plan.deployment.length_limit.value_or(kLongest));
  std::vector<Curve::Point> points;
  Query query = plan.query;
  for (Tokens step = std::min(kShortest, ceil_div(limit, 8)); step < 2 * limit; step *= 2) {
    query.context = std::min(step, limit);
    if (const auto at = try_evaluate(query))
      points.push_back({*query.context, at->capacity.conversations});
  }
  return points;
}

// Through the listed contexts, or a sweep where there is only one.
std::vector<Curve> comparison_curves(const std::vector<ComparisonRow>& rows, std::size_t contexts) {
  const std::vector<std::string> labels = row_labels(rows);
  std::vector<Curve> curves;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Plan& plan = rows[i].plan;
    if (contexts <= 1) {
      curves.push_back({labels[i], swept_points(plan)});
      continue;
    }
    if (i % contexts == 0) curves.push_back({labels[i]});
    curves.back().points.push_back({plan.deployment.context, plan.capacity.conversations});
    std::ranges::sort(curves.back().points, {}, &Curve::Point::context);
  }
  return curves;
}

}  // namespace

Outcome run_compare(const Options& options) {
  Catalog catalog = make_catalog(options);
  const auto plot = options.get("plot", svg_path);
  const std::vector<std::string> models = compared_models(options);
  const std::vector<Options> combinations = option_combinations(options, models.size());
  std::vector<ComparisonRow> rows;
  for (const std::string& model : models)
    for (const Options& combination : combinations)
      rows.push_back(comparison_row(fit(make_query(model, combination, catalog))));
  if (plot)
    write_file(*plot, capacity_svg(what_is_common(rows, false),
                                   comparison_curves(rows, options.list("context").size())));
  return {render_comparison(rows, options.format()),
          std::ranges::any_of(rows, [](const ComparisonRow& row) { return row.plan.fits; })};
}

}  // namespace kvplan
