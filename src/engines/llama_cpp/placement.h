#pragma once

#include <vector>

#include "core/sharding.h"
#include "engines/llama_cpp/flags.h"

namespace kvplan::llama_cpp {

// The model as llama.cpp runs it. Throws InputError for a cache whose form there is unknown.
Model served_model(const Query& query, std::vector<std::string>& notes);

// What each GPU that gets anything holds. Layers that -ngl leaves out are in none.
std::vector<Shard> place_layers(const Model& model, const Settings& settings);

}  // namespace kvplan::llama_cpp
