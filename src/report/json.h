#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "planning/plan.h"

namespace kvplan {

using JsonOut = nlohmann::ordered_json;

// model, gpu, cache, memory, capacity, engine, speed, fits and the rest of a `fit` object.
JsonOut fit_json(const Plan& plan);

JsonOut model_json(const Model& model);
JsonOut gpu_json(const Gpu& gpu);
JsonOut cache_json(const Model& model, Tokens context, const CacheDtype& dtype);

// The object with "schema" first, ready for stdout.
std::string render_json(const JsonOut& object);

}  // namespace kvplan
