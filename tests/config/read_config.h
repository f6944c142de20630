#pragma once

#include <optional>
#include <string>

#include "core/cache.h"
#include "core/errors.h"
#include "core/weights.h"
#include "sources/config/config.h"
#include "support/catch.h"

namespace kvplan {

// `members` is the inside of a JSON object.
inline Model read_config(const std::string& members,
                         const std::optional<std::string>& family = {}) {
  return model_from_config({"{" + members + "}", std::nullopt}, family);
}

inline Model read_type(const std::string& type, const std::string& members = "") {
  return read_config(
      fmt::format(R"("model_type": "{}"{}{})", type, members.empty() ? "" : ", ", members));
}

inline CacheSize cache_at(const Model& model, Tokens context) {
  return cache_size(model.layers, context, default_cache_dtype(model));
}

inline Bytes first_token_bytes(const Model& model) {
  return bytes_per_token(model.layers, default_cache_dtype(model));
}

// A letter for each layer: Full, Sliding, Chunked, borrowing (=), Recurrent or empty (-).
inline std::string layer_letters(const Model& model) {
  std::string letters;
  for (const Layer& layer : model.layers) {
    if (!layer.attention)
      letters += layer.states.empty() ? '-' : 'R';
    else if (layer.attention->caches == 0)
      letters += '=';
    else if (layer.attention->chunked)
      letters += 'C';
    else
      letters += layer.attention->window ? 'S' : 'F';
  }
  return letters;
}

}  // namespace kvplan
