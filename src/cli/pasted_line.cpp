#include "cli/pasted_line.h"

#include "core/shell.h"
#include "core/text.h"
#include "core/weights.h"
#include "engines/flags.h"
#include "engines/launcher.h"
#include "sources/yaml.h"

namespace kvplan {
namespace {

// What-ifs are the user's to make. Exact and estimated weights differ by a few per cent.
bool is_another_model(const Model& model, const Model& pasted) {
  if (model.what_if) return false;
  if (differ_by_over(0.02, total_parameters(model), total_parameters(pasted))) return true;
  return !model.weights_given && !model.weights_recomputed &&
         differ_by_over(0.1, weights_bytes(model), weights_bytes(pasted));
}

}  // namespace

std::vector<std::string> pasted_words(std::string_view text) {
  const bool listed = trimmed(text).starts_with('[') || trimmed(text).starts_with("- ");
  return with_scripts_opened(listed ? parse_yaml(text, "the list").texts()
                                    : split_shell_words(text));
}

std::shared_ptr<const EngineRules> chosen_engine(const Options& options,
                                                 const std::vector<std::string>& words,
                                                 Catalog& catalog) {
  const Launcher launcher = find_launcher(words);
  const std::string typed =
      options.text("engine").value_or(launcher.engine.empty() ? "vllm" : launcher.engine);
  auto engine = blaming("--engine", [&] { return catalog.engine(typed); });
  if (!launcher.engine.empty() && launcher.engine != engine->name)
    reject("--engine {} contradicts --engine-args, which starts {}; drop one of them",
           printable(typed), launcher.engine);
  if (!launcher.version) return engine;
  auto tagged = catalog.engine(launcher.engine + '@' + *launcher.version);
  if (typed.find('@') != std::string::npos && engine->values != tagged->values)
    reject("--engine {} contradicts the image in --engine-args, which is of {}; drop one of them",
           printable(typed), *launcher.version);
  return tagged;
}

std::shared_ptr<const Model> pasted_model(const Query& query, const Catalog& catalog) {
  // llama.cpp serves a conversion, which its report already speaks of.
  if (query.engine_args.empty() || query.engine->name == "llama.cpp") return query.model;
  const auto name = Flags(query.engine_args).model();
  // An address may carry a key.
  if (!name || name->starts_with('$') || name->find("://") != std::string::npos ||
      name == query.model->location)
    return query.model;
  const auto known = catalog.find_model_preset(*name);
  if (known && is_another_model(*query.model, *known))
    reject("--engine-args serves {}, which is not {}; give that as the model", in_quotes(*name),
           in_quotes(query.model->name));
  auto model = std::make_shared<Model>(*query.model);
  model->location = printable(*name);
  if (!known)
    model->notes.push_back(fmt::format(
        "The pasted line serves {}, which is taken to have this shape and these weights.",
        in_quotes(*name)));
  return model;
}

}  // namespace kvplan
