#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engines/llama_cpp/buffers.h"

namespace kvplan::llama_cpp {

// Why the server would refuse these cache types for this model, whatever its memory.
std::optional<std::string> cache_type_refusal(const Model& model, const Settings& settings,
                                              const CacheDtype& dtype, const EngineRules& rules);

// Sets every flag that the buffers depend on, so that --fit has nothing left to change.
std::vector<std::string> launch_command(const Model& model, const Settings& settings,
                                        const Shape& shape);

bool is_gguf_file(const Model& model);

}  // namespace kvplan::llama_cpp
