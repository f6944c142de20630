#pragma once

#include "sources/checkpoint/hub_reference.h"
#include "sources/checkpoint/stored_model.h"

namespace kvplan {

// From the local Hub cache where it holds the current commit whole, else from the Hub. Where the
// Hub does not answer, the cache gives what it has, with a note.
Model load_hub_model(const HubReference& reference, const ReadAs& family);

}  // namespace kvplan
