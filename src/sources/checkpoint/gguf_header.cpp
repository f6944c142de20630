#include "sources/checkpoint/gguf_header.h"

#include <algorithm>
#include <array>
#include <bit>

#include "core/errors.h"
#include "core/model.h"
#include "core/text.h"

namespace kvplan {
namespace {

constexpr Bytes kMostGgufHeaderBytes = 128 * kMiB;
constexpr Count kMostGgufKeys = 4096;
constexpr Count kMostGgufTensors = 262'144;
constexpr Count kMostGgufParts = 4096;
constexpr Count kMostArrayItems = Count{1} << 24;
constexpr Bytes kMostNameBytes = 1024;

struct GgmlType {
  Count id;
  std::string_view name;
  Count block_elements;
  Bytes block_bytes;
};
// From ggml.h and ggml-common.h of llama.cpp 1.0.0.
constexpr auto kGgmlTypes = std::to_array<GgmlType>(
    {{0, "fp32", 1, 4},        {1, "fp16", 1, 2},        {2, "q4_0", 32, 18},
     {3, "q4_1", 32, 20},      {6, "q5_0", 32, 22},      {7, "q5_1", 32, 24},
     {8, "q8_0", 32, 34},      {10, "q2_k", 256, 84},    {11, "q3_k", 256, 110},
     {12, "q4_k", 256, 144},   {13, "q5_k", 256, 176},   {14, "q6_k", 256, 210},
     {15, "q8_k", 256, 292},   {16, "iq2_xxs", 256, 66}, {17, "iq2_xs", 256, 74},
     {18, "iq3_xxs", 256, 98}, {19, "iq1_s", 256, 50},   {20, "iq4_nl", 32, 18},
     {21, "iq3_s", 256, 110},  {22, "iq2_s", 256, 82},   {23, "iq4_xs", 256, 136},
     {24, "int8", 1, 1},       {25, "int16", 1, 2},      {26, "int32", 1, 4},
     {27, "int64", 1, 8},      {28, "fp64", 1, 8},       {29, "iq1_m", 256, 56},
     {30, "bf16", 1, 2},       {34, "tq1_0", 256, 54},   {35, "tq2_0", 256, 66},
     {39, "mxfp4", 32, 17},    {40, "nvfp4", 64, 36},    {41, "q1_0", 128, 18},
     {42, "q2_0", 64, 18},     {43, "fp8", 1, 1}});

struct ValueType {
  enum class Kind { whole, signed_whole, real, string, array };
  Kind kind;
  Bytes bytes;
};
// By their numbers in the format: u8 i8 u16 i16 u32 i32 f32 bool string array u64 i64 f64.
constexpr auto kValueTypes = [] {
  using enum ValueType::Kind;
  return std::to_array<ValueType>({{whole, 1},
                                   {signed_whole, 1},
                                   {whole, 2},
                                   {signed_whole, 2},
                                   {whole, 4},
                                   {signed_whole, 4},
                                   {real, 4},
                                   {whole, 1},
                                   {string, 0},
                                   {array, 0},
                                   {whole, 8},
                                   {signed_whole, 8},
                                   {real, 8}});
}();

Count take_bounded(ByteCursor& file, Bytes width, Count most, std::string_view what) {
  const std::uint64_t value = file.take_unsigned(width);
  if (value > static_cast<std::uint64_t>(most))
    reject("its header gives {} as {} (the limit is {}), so it is damaged; download it again",
           value, what, with_commas(most));
  return static_cast<Count>(value);
}

Bytes header_room(const ByteCursor& file) {
  const Bytes room = kMostGgufHeaderBytes - file.position();
  if (room < 0) reject("its header is over the limit of {}", format_bytes(kMostGgufHeaderBytes));
  return room;
}

std::string_view take_string(ByteCursor& file, Bytes most_bytes) {
  return file.take(take_bounded(file, 8, most_bytes, "a string's length"));
}

ValueType take_value_type(ByteCursor& file) {
  return kValueTypes.at(take_bounded(file, 4, std::ssize(kValueTypes) - 1, "a value's type"));
}

Count take_integer(ByteCursor& file, ValueType type) {
  const std::uint64_t bits = file.take_unsigned(type.bytes);
  const Count unused_bits = type.kind == ValueType::Kind::signed_whole ? 64 - 8 * type.bytes : 0;
  return static_cast<Count>(bits << unused_bits) >> unused_bits;
}

GgufValue take_value(ByteCursor& file) {
  using Kind = ValueType::Kind;
  GgufValue value;
  ValueType type = take_value_type(file);
  if (type.kind == Kind::array) {
    value.array = true;
    type = take_value_type(file);
    if (type.kind == Kind::array) reject("its header nests arrays, which llama.cpp cannot read");
    const Bytes item_bytes = type.kind == Kind::string ? 8 : type.bytes;
    const Count most = std::min(kMostArrayItems, header_room(file) / item_bytes);
    value.length = take_bounded(file, 8, most, "an array's length");
  }
  if (type.kind == Kind::string) {
    for (Count i = 0; i < value.length; ++i) {
      const std::string_view text = take_string(file, header_room(file));
      if (!value.array && std::ssize(text) <= kMostNameBytes) value.text = text;
    }
  } else if (type.kind == Kind::real || value.length > kMaxLayers) {
    file.take(value.length * type.bytes);
  } else {
    for (Count i = 0; i < value.length; ++i) value.integers.push_back(take_integer(file, type));
  }
  return value;
}

GgufTensor take_tensor(ByteCursor& file) {
  GgufTensor tensor{std::string(take_string(file, 256)), {}, 1, 1};
  const Count dimensions = take_bounded(file, 4, 4, "a tensor's number of dimensions");
  for (Count i = 0; i < dimensions; ++i) {
    const Count size = take_bounded(file, 8, Count{1} << 40, "a tensor's size");
    if (i == 0) tensor.row_elements = size;
    tensor.elements = times(tensor.elements, size);
  }
  const auto id = static_cast<Count>(file.take_unsigned(4));
  const auto* type = std::ranges::find(kGgmlTypes, id, &GgmlType::id);
  if (type == kGgmlTypes.end())
    reject(
        "tensor {} has type {}, which llama.cpp 1.0 lacks; give the model's config and --weights",
        in_quotes(tensor.name), id);
  tensor.type = type->name;
  tensor.bytes = times(ceil_div(tensor.elements, type->block_elements), type->block_bytes);
  return tensor;
}

std::string gguf_part_name(const PartName& part, Count number) {
  return fmt::format("{}-{:05}-of-{:05}.gguf", part.stem, number, part.count);
}

GgufHeader read_gguf_part(Store& store, const std::string& name) {
  return blaming(printable(store.where(name)), [&] {
    std::optional<ByteCursor> file = ByteCursor::open(store, name);
    if (file) return read_gguf_header(std::move(*file));
    if (parse_part_name(name, ".gguf")) reject("this part is missing; download every part");
    reject("no such file");
  });
}

void append_other_parts(Store& store, const std::string& first, GgufHeader& header, Count parts) {
  const std::optional<PartName> part = parse_part_name(first, ".gguf");
  if (!part || part->count != parts || parts > kMostGgufParts || header.count("split.no") != 0)
    reject("{}: is one of {} parts; name them NAME-00001-of-{:05}.gguf and so on",
           printable(store.where(first)), parts, parts);
  std::vector<std::vector<GgufTensor>> others(parts - 1);
  store.for_each(others.size(), [&](std::size_t i) {
    others[i] = read_gguf_part(store, gguf_part_name(*part, static_cast<Count>(i) + 2)).tensors;
  });
  for (std::vector<GgufTensor>& tensors : others)
    std::ranges::move(tensors, std::back_inserter(header.tensors));
  const Count found = std::ssize(header.tensors);
  if (const Count expected = header.count("split.tensors.count").value_or(found); found != expected)
    reject("{}: its parts hold {} tensors instead of {}; download them again",
           printable(store.where(first)), found, expected);
}

}  // namespace

const GgufValue* GgufHeader::find(std::string_view key) const {
  const auto found = values.find(key);
  return found == values.end() ? nullptr : &found->second;
}

std::string GgufHeader::text(std::string_view key) const {
  const GgufValue* value = find(key);
  return value ? value->text : "";
}

std::optional<Count> GgufHeader::count(std::string_view key) const {
  const GgufValue* value = find(key);
  if (!value) return std::nullopt;
  if (value->array || value->integers.empty() || value->integers[0] < 0 ||
      value->integers[0] > Count{1} << 31)
    reject("key {} should be one whole number from 0 to 2^31", in_quotes(key));
  return value->integers[0];
}

GgufHeader read_gguf_header(ByteCursor file) {
  if (file.take(4) != "GGUF") reject("is no GGUF file: it does not start with 'GGUF'");
  if (const std::uint64_t version = file.take_unsigned(4); version != 2 && version != 3)
    reject("is GGUF version {}; kvplan reads little-endian files of versions 2 and 3", version);
  const Count tensors = take_bounded(file, 8, kMostGgufTensors, "the number of tensors");
  const Count keys = take_bounded(file, 8, kMostGgufKeys, "the number of keys");

  GgufHeader header;
  for (Count i = 0; i < keys; ++i) {
    const std::string key(take_string(file, kMostNameBytes));
    if (!header.values.emplace(key, take_value(file)).second)
      reject("its header has key {} twice, so it is damaged; download it again", in_quotes(key));
  }
  Bytes data_bytes = 0;
  for (Count i = 0; i < tensors; ++i) {
    const GgufTensor& tensor = header.tensors.emplace_back(take_tensor(file));
    const Bytes offset = take_bounded(file, 8, Bytes{1} << 50, "a tensor's offset");
    data_bytes = std::max(data_bytes, plus(offset, tensor.bytes));
  }
  const Count alignment = header.count("general.alignment").value_or(32);
  if (!std::has_single_bit(static_cast<std::uint64_t>(alignment)))
    reject("general.alignment is {}, which is no power of two", alignment);
  if (tensors > 0)
    reject_cut_data(file.file_bytes(), plus(round_up(file.position(), alignment), data_bytes));
  return header;
}

std::string first_gguf_part(const std::string& name) {
  const std::optional<PartName> part = parse_part_name(name, ".gguf");
  return part && part->number > 1 ? gguf_part_name(*part, 1) : name;
}

GgufHeader read_gguf(Store& store, const std::string& name) {
  const std::string first = first_gguf_part(name);
  GgufHeader header = read_gguf_part(store, first);
  if (const Count parts = header.count("split.count").value_or(1); parts > 1)
    append_other_parts(store, first, header, parts);
  return header;
}

}  // namespace kvplan
