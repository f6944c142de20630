#pragma once

#include <string>
#include <vector>

#include "sources/config/family.h"

namespace kvplan {

// Keys that are known to change some model's cache or to add experts, are switched on here, and
// that the family does not read.
std::vector<std::string> unread_cache_keys(const ConfigValue& config, const Family& family);

// For a model type that kvplan does not know: every key that is switched on, and neither read by
// the family nor known to leave the cache alone.
std::vector<std::string> unexplained_keys(const ConfigValue& config, const Family& family);

// Vision and audio encoders that the family does not size.
std::vector<std::string> unread_encoder_keys(const ConfigValue& config, const Family& family);

}  // namespace kvplan
