#pragma once

#include <string>

#include "core/cache_dtype.h"
#include "core/model.h"
#include "report/table.h"

namespace kvplan {

std::string render_size(const Model& model, Tokens context, const CacheDtype& dtype, Format format);

}  // namespace kvplan
