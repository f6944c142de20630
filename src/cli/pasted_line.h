#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cli/options.h"
#include "core/query.h"
#include "sources/catalog.h"

// What --engine-args says beside its flags: the engine, its release and the model.

namespace kvplan {

// A shell line, or a list in JSON or YAML, as Kubernetes' `args` are.
std::vector<std::string> pasted_words(std::string_view text);

// --engine, completed from the line's program and image. Throws InputError where they disagree.
std::shared_ptr<const EngineRules> chosen_engine(const Options& options,
                                                 const std::vector<std::string>& words,
                                                 Catalog& catalog);

// The query's model under the name that the line serves. Throws InputError where that is known to
// be another model.
std::shared_ptr<const Model> pasted_model(const Query& query, const Catalog& catalog);

}  // namespace kvplan
