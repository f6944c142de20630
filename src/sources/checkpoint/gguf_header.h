#pragma once

#include <map>
#include <string>
#include <vector>

#include "sources/checkpoint/byte_cursor.h"

namespace kvplan {

struct GgufValue {
  bool array = false;
  Count length = 1;
  std::vector<Count> integers;  // booleans too; empty for other types and for very long arrays
  std::string text;             // empty for very long strings
};

struct GgufTensor {
  std::string name;
  std::string_view type;  // "q4_k"
  Count row_elements = 0;
  Count elements = 0;
  Bytes bytes = 0;
};

struct GgufHeader {
  std::map<std::string, GgufValue, std::less<>> values;
  std::vector<GgufTensor> tensors;

  const GgufValue* find(std::string_view key) const;
  std::string text(std::string_view key) const;  // "" where absent
  // Throws InputError for a value that is no single number from 0 to 2^31.
  std::optional<Count> count(std::string_view key) const;
};

GgufHeader read_gguf_header(ByteCursor file);

// A file's header. For any part of a split model: the first part's keys and all parts' tensors.
GgufHeader read_gguf(Store& store, const std::string& name);

// The name of a split model's first part, which is what llama.cpp is given; else `name`.
std::string first_gguf_part(const std::string& name);

}  // namespace kvplan
