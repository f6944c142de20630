#pragma once

#include "core/model.h"
#include "sources/checkpoint/store.h"

namespace kvplan {

// Sets the model's exact weight bytes from one whole set of safetensors files. An incomplete set
// leaves the estimate, with a note. Returns whether the store has any file of such a set.
bool read_exact_weights(Store& store, Model& model);

}  // namespace kvplan
