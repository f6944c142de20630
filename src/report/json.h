#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "planning/plan.h"

namespace kvplan {

using JsonOut = nlohmann::ordered_json;

// model, gpu, cache, memory, capacity, engine, speed, fits and the rest of a `fit` object.
JsonOut fit_json(const Plan& plan);

// The object with "schema" first, ready for stdout.
std::string render_json(const JsonOut& object);

}  // namespace kvplan
