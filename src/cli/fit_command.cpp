#include "cli/commands.h"
#include "cli/make_query.h"
#include "planning/fit.h"
#include "planning/remedies.h"
#include "report/chart.h"
#include "report/fit_report.h"
#include "sources/file.h"

namespace kvplan {

Outcome run_fit(const Options& options) {
  Catalog catalog = make_catalog(options);
  const auto plot = options.get("plot", svg_path);
  Plan plan = fit(make_query(options.operands[0], options, catalog));
  advise(plan);
  if (plot) write_file(*plot, ledger_svg(plan));
  return {render_fit(plan, options.format()), plan.fits};
}

}  // namespace kvplan
