#include "cli/commands.h"
#include "cli/make_query.h"
#include "core/text.h"
#include "report/list_report.h"

namespace kvplan {

Outcome run_list(const Options& options) {
  Catalog catalog = make_catalog(options);
  const std::string what = lower_case(options.operands[0]);
  if (what == "models") {
    std::vector<Model> models;
    for (const std::string& name : catalog.model_names())
      models.push_back(*catalog.find_model_preset(name));
    return {render_models(models, options.format())};
  }
  if (what != "gpus")
    reject("list takes models or gpus, not {}{}", in_quotes(what),
           did_you_mean(what, {"models", "gpus"}));
  std::vector<Gpu> gpus;
  for (const std::string& name : catalog.gpu_names()) gpus.push_back(catalog.gpu(name));
  return {render_gpus(gpus, options.format())};
}

}  // namespace kvplan
