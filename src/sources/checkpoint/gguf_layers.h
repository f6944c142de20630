#pragma once

#include <vector>

#include "core/model.h"
#include "sources/checkpoint/gguf_architecture.h"

namespace kvplan {

// A header's keys, without their architecture's prefix.
class GgufKeys {
 public:
  explicit GgufKeys(const GgufHeader& header);

  const GgufValue* find(std::string_view key) const { return header_.find(full(key)); }
  std::optional<Count> count(std::string_view key) const { return header_.count(full(key)); }
  Count required(std::string_view key) const;
  // From a key that holds one number for all layers, or one for each.
  std::optional<Count> of_layer(std::string_view key, Count layer) const;

 private:
  std::string full(std::string_view key) const { return prefix_ + std::string(key); }

  const GgufHeader& header_;
  std::string prefix_;
};

// Sets the model's layers and draft layers as llama.cpp reads them, all but their parameters.
void read_gguf_layers(const GgufKeys& keys, const GgufArchitecture& architecture, Model& model);

}  // namespace kvplan
