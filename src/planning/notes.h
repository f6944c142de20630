#pragma once

#include <string>
#include <vector>

#include "planning/plan.h"

namespace kvplan {

// What a reader should know beside the figures, as whole sentences.
std::vector<std::string> model_notes(const Model& model, Tokens context);
std::vector<std::string> plan_notes(const Plan& plan);

// How many times over the GPUs of one replica hold a conversation's cache; 1 means no waste.
double cache_copies(const Deployment& deployment);

}  // namespace kvplan
