#pragma once

#include <string>
#include <vector>

#include "core/gpu.h"
#include "core/model.h"
#include "report/table.h"

namespace kvplan {

std::string render_models(const std::vector<Model>& models, Format format);
std::string render_gpus(const std::vector<Gpu>& gpus, Format format);

}  // namespace kvplan
