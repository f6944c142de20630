#include "sources/checkpoint/safetensors.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "core/errors.h"
#include "core/text.h"

namespace kvplan {
namespace {

constexpr Bytes kMostSafetensorsHeaderBytes = 25'000'000;  // as huggingface_hub allows
constexpr std::size_t kMostShards = 4096;

// Walks a JSON object without building it: headers run to megabytes, and few values matter.
// Subclasses see the values under `outer_key`.`inner_key`.
class NestedKeyReader : public nlohmann::json_sax<nlohmann::json> {
 public:
  void read(std::string_view json) { nlohmann::json::sax_parse(json, this); }

  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(std::int64_t /*value*/) override { return true; }
  bool number_unsigned(std::uint64_t /*value*/) override { return true; }
  bool number_float(double /*value*/, const std::string& /*text*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool start_object(std::size_t /*size*/) override { return descend(); }
  bool start_array(std::size_t /*size*/) override { return descend(); }
  bool end_object() override { return --depth >= 0; }
  bool end_array() override { return --depth >= 0; }
  bool key(std::string& name) override {
    if (depth == 1) outer_key = name;
    if (depth <= 2) inner_key = depth == 2 ? name : "";
    return true;
  }
  bool parse_error(std::size_t at, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) override {
    reject("has broken JSON at byte {}, so it is cut short or damaged; download it again", at);
  }

 protected:
  int depth = 0;
  std::string outer_key;
  std::string inner_key;

 private:
  bool descend() {
    if (++depth > 16) reject("nests JSON more than 16 deep, so it is damaged; download it again");
    return true;
  }
};

class TensorRecordReader final : public NestedKeyReader {
 public:
  std::vector<StoredTensor> tensors;
  Bytes data_bytes = 0;

  bool key(std::string& name) override {
    if (depth == 1) {
      finish_tensor();
      if (name != "__metadata__") open_ = StoredTensor{name};
    }
    return NestedKeyReader::key(name);
  }
  bool string(std::string& value) override {
    if (open_ && inner_key == "dtype") open_->float32 = value == "F32";
    return true;
  }
  bool number_unsigned(std::uint64_t value) override {
    if (open_ && inner_key == "data_offsets") offsets_.push_back(static_cast<Bytes>(value));
    return true;
  }

  void finish_tensor() {
    if (!open_) return;
    if (offsets_.size() != 2 || offsets_[0] < 0 || offsets_[1] < offsets_[0])
      reject("tensor {} has no valid data_offsets, so the file is damaged; download it again",
             in_quotes(open_->name));
    open_->bytes = offsets_[1] - offsets_[0];
    data_bytes = std::max(data_bytes, offsets_[1]);
    tensors.push_back(*std::exchange(open_, std::nullopt));
    offsets_.clear();
  }

 private:
  std::optional<StoredTensor> open_;
  std::vector<Bytes> offsets_;
};

class WeightMapReader final : public NestedKeyReader {
 public:
  std::set<std::string> files;
  std::vector<std::string> tensors;

  bool string(std::string& file) override {
    if (depth != 2 || outer_key != "weight_map") return true;
    tensors.push_back(inner_key);
    if (files.insert(file).second && !stays_inside(file))
      reject("names {}, which is outside the model's folder", in_quotes(file));
    if (files.size() > kMostShards) reject("names more than {} shards", kMostShards);
    return true;
  }
};

}  // namespace

std::vector<StoredTensor> read_safetensors_header(ByteCursor file) {
  const std::uint64_t length = file.take_unsigned(8);
  if (length > kMostSafetensorsHeaderBytes)
    reject("claims a header of {} bytes (the limit is {}), so it is no safetensors file", length,
           with_commas(kMostSafetensorsHeaderBytes));
  TensorRecordReader reader;
  reader.read(file.take(static_cast<Bytes>(length)));
  reader.finish_tensor();
  reject_cut_data(file.file_bytes(), plus(file.position(), reader.data_bytes));
  return std::move(reader.tensors);
}

ShardIndex parse_shard_index(std::string_view json) {
  WeightMapReader reader;
  reader.read(json);
  if (reader.files.empty()) reject("has no weight_map; download it again");
  return {{reader.files.begin(), reader.files.end()}, std::move(reader.tensors)};
}

}  // namespace kvplan
