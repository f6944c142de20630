#pragma once

#include <string>

#include "core/gpu.h"
#include "sources/yaml.h"

namespace kvplan {

Gpu read_gpu_preset(const Yaml& document);
std::string write_gpu_preset(const Gpu& gpu);

}  // namespace kvplan
