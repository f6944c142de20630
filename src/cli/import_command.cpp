#include "cli/commands.h"
#include "cli/make_query.h"
#include "core/text.h"
#include "sources/file.h"
#include "sources/model_preset.h"

namespace kvplan {

Outcome run_import(const Options& options) {
  Catalog catalog = make_catalog(options);
  Model model = *make_model(options.operands[0], options, catalog);
  model.name = options.text("name").value_or(model.name);
  if (trimmed(model.name).empty()) reject("--name is empty");
  const std::string preset = write_model_preset(model);
  const auto path = options.path("save");
  if (!path || *path == "-") return {preset};
  write_file(*path, preset);
  return {};
}

}  // namespace kvplan
