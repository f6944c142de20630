#pragma once

#include "engines/vllm/pages.h"

namespace kvplan {

// Why vLLM would not start with these settings, however much memory it had.
std::optional<std::string> vllm_flag_refusal(const VllmSettings& settings,
                                             const VllmLayout& layout);

}  // namespace kvplan
