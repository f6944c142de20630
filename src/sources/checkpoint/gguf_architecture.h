#pragma once

#include <optional>
#include <string>

#include "sources/checkpoint/gguf_header.h"

namespace kvplan {

// An entry of presets/gguf/architectures.yaml, which explains the fields.
struct GgufArchitecture {
  bool known = true;
  bool has_windows = false;
  std::optional<Count> period;  // absent where the file must list the window layers
  bool first_full = false;
  Tokens default_window = 0;
  std::optional<Tokens> fixed_window;
  bool chunked = false;
  std::optional<Count> window_layers;
  std::optional<Count> cached_layers;
  std::string state;
  std::string state_in;
  Count interval = 1;
  std::string indexer;
  bool compressed = false;
  bool looped = false;
};

// The header's architecture, or `family` in its place. Throws InputError where that is no decoder,
// or is unknown and the file has something that could change the cache.
GgufArchitecture find_gguf_architecture(const GgufHeader& header,
                                        const std::optional<std::string>& family);

// The parts of "blk.12.attn_q.weight": layer 12, "attn_q". Other tensors have no layer.
struct GgufTensorName {
  std::optional<Count> layer;
  std::string_view role;
};
GgufTensorName parse_gguf_tensor_name(std::string_view name);

}  // namespace kvplan
