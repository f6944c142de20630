#pragma once

#include <optional>
#include <string>

#include "planning/plan.h"

namespace kvplan {

// "2 x H100 SXM 80GB".
std::string hardware_name(const Plan& plan);

// "h100", or the title of a card that has no preset.
const std::string& card_name(const Gpu& gpu);

// "vLLM 0.19.0", "ideal engine".
std::string engine_name(const Plan& plan);

// "64 conversations of 8,192 tokens".
std::string load_name(const Plan& plan, Count conversations);

std::string refusal_phrase(const Deployment& deployment);

// "vLLM would not start on 1 x L4: ...", where that holds at the estimate or its low end.
std::optional<std::string> refusal_sentence(const Plan& plan);

// The launch command over indented lines, ready to paste; empty for `ideal`.
std::string launch_text(const Plan& plan);

}  // namespace kvplan
