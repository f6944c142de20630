#pragma once

#include <string_view>

#include "core/engine_rules.h"

namespace kvplan {

// The rules of "vllm" or "vllm@0.19.0": every release in its preset up to that version, merged.
EngineRules read_engine_rules(std::string_view name_at_version);

}  // namespace kvplan
