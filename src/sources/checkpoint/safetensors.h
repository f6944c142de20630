#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sources/checkpoint/byte_cursor.h"

namespace kvplan {

struct StoredTensor {
  std::string name;
  Bytes bytes = 0;
  bool float32 = false;
};
std::vector<StoredTensor> read_safetensors_header(ByteCursor file);

// The weight_map of a model.safetensors.index.json.
struct ShardIndex {
  std::vector<std::string> files;  // distinct
  std::vector<std::string> tensors;
};
ShardIndex parse_shard_index(std::string_view json);

}  // namespace kvplan
