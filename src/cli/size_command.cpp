#include "cli/commands.h"
#include "cli/make_query.h"
#include "core/cache.h"
#include "report/size_report.h"

namespace kvplan {

Outcome run_size(const Options& options) {
  Catalog catalog = make_catalog(options);
  const auto context = options.get("context", parse_tokens);
  const auto dtype = options.get("kv-dtype", parse_cache_dtype);
  const auto model = make_model(options.operands[0], options, catalog);
  return {render_size(*model, context.value_or(default_context(*model)),
                      dtype.value_or(default_cache_dtype(*model)), options.format())};
}

}  // namespace kvplan
