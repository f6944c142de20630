#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "core/errors.h"
#include "core/units.h"

namespace kvplan {

inline std::string little_endian(std::uint64_t value, int bytes) {
  std::string text;
  for (int i = 0; i < bytes; ++i) text += static_cast<char>(value >> (8 * i));
  return text;
}

// The message of the error that `work` throws.
template <typename Error = InputError, typename Work>
std::string error_of(const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

// A GGUF file whose tensors are all zero.
struct GgufFile {
  struct Tensor {
    std::string name;
    std::vector<Count> shape;
    Count type = 1;
    Bytes bytes = 2 * shape.at(0) * (shape.size() > 1 ? shape[1] : 1);
  };
  std::string architecture;
  std::map<std::string, std::string> values;  // encoded, type first
  std::vector<Tensor> tensors;

  static std::string string(const std::string& text) {
    return little_endian(text.size(), 8) + text;
  }
  static std::string number(Count value) { return little_endian(4, 4) + little_endian(value, 4); }
  static std::string array(Count type, Count length) {
    return little_endian(9, 4) + little_endian(type, 4) + little_endian(length, 8);
  }

  // One number is a scalar, and several are an array.
  GgufFile& set(const std::map<std::string, std::vector<Count>>& keys) {
    for (const auto& [key, items] : keys) {
      std::string& value = values[fmt::format("{}.{}", architecture, key)];
      value = items.size() == 1 ? little_endian(4, 4) : array(5, std::ssize(items));
      for (const Count item : items) value += little_endian(item, 4);
    }
    return *this;
  }

  std::string bytes() const {
    std::string file = "GGUF" + little_endian(3, 4) + little_endian(tensors.size(), 8) +
                       little_endian(values.size(), 8);
    for (const auto& [key, value] : values) file += string(key) + value;
    Bytes offset = 0;
    for (const Tensor& tensor : tensors) {
      file += string(tensor.name) + little_endian(tensor.shape.size(), 4);
      for (const Count size : tensor.shape) file += little_endian(size, 8);
      file += little_endian(tensor.type, 4) + little_endian(offset, 8);
      offset += round_up(tensor.bytes, 32);
    }
    file.resize(round_up(std::ssize(file), 32) + offset);
    return file;
  }
};

// Eight layers of 4 query heads and 2 KV heads of 64, with 4,096 bytes of weights.
inline GgufFile gguf_file(const std::string& architecture,
                          const std::map<std::string, std::vector<Count>>& keys = {}) {
  GgufFile file{architecture,
                {{"general.architecture", little_endian(8, 4) + GgufFile::string(architecture)}},
                {{"token_embd.weight", {256, 8}}}};
  return file
      .set({{"block_count", {8}},
            {"context_length", {32'768}},
            {"embedding_length", {256}},
            {"attention.head_count", {4}},
            {"attention.head_count_kv", {2}}})
      .set(keys);
}

struct TensorEntry {
  std::string name;
  Bytes bytes = 0;
  std::string dtype = "BF16";
};

inline std::string safetensors_file(const std::vector<TensorEntry>& tensors) {
  std::string json = R"({"__metadata__":{"format":"pt","dtype":"F32"})";
  Bytes offset = 0;
  for (const auto& [name, bytes, dtype] : tensors) {
    json += fmt::format(R"(,"{}":{{"dtype":"{}","shape":[1],"data_offsets":[{},{}]}})", name, dtype,
                        offset, offset + bytes);
    offset += bytes;
  }
  json += "}  ";
  return little_endian(json.size(), 8) + json + std::string(offset, '\0');
}

inline std::string llama_config(const std::string& more = R"("tie_word_embeddings": false)") {
  return R"({"model_type": "llama", "num_hidden_layers": 2, "hidden_size": 8, "vocab_size": 16,
             "num_attention_heads": 2, "intermediate_size": 8, )" +
         more + "}";
}

// By name: a config, an index, and shards of one tensor each.
inline std::map<std::string, std::string> sharded_checkpoint(Count shards, Bytes shard_bytes) {
  std::map<std::string, std::string> files = {{"config.json", llama_config()}};
  std::string index = R"({"metadata":{"total_size":1},"weight_map":{)";
  for (Count i = 1; i <= shards; ++i) {
    const std::string name = fmt::format("model-{:05}-of-{:05}.safetensors", i, shards);
    const std::string tensor = fmt::format("model.layers.0.part{}.weight", i);
    files[name] = safetensors_file({{tensor, shard_bytes}});
    index += fmt::format(R"("{}":"{}"{})", tensor, name, i < shards ? "," : "}}");
  }
  files["model.safetensors.index.json"] = index;
  return files;
}

}  // namespace kvplan
