#include "sources/checkpoint/exact_weights.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <unordered_set>

#include "core/errors.h"
#include "core/text.h"
#include "core/weights.h"
#include "sources/checkpoint/safetensors.h"

namespace kvplan {
namespace {

constexpr Bytes kMostIndexBytes = 128 * kMiB;

using Header = std::optional<std::vector<StoredTensor>>;  // nothing for an absent file

struct WeightFiles {
  std::vector<Header> headers;
  std::vector<std::string> indexed_tensors;
};

Header read_shard(Store& store, const std::string& name) {
  return blaming(printable(store.where(name)), [&]() -> Header {
    std::optional<ByteCursor> file = ByteCursor::open(store, name);
    if (!file) return std::nullopt;
    return read_safetensors_header(std::move(*file));
  });
}

WeightFiles read_shards(Store& store, ShardIndex index) {
  WeightFiles files{std::vector<Header>(index.files.size()), std::move(index.tensors)};
  store.for_each(index.files.size(),
                 [&](std::size_t i) { files.headers[i] = read_shard(store, index.files[i]); });
  return files;
}

bool any_present(const WeightFiles& files) {
  return std::ranges::any_of(files.headers, &Header::has_value);
}

std::optional<WeightFiles> read_indexed_set(Store& store, const std::string& stem) {
  const std::string name = stem + ".safetensors.index.json";
  const std::optional<std::string> json = store.text(name, kMostIndexBytes);
  if (!json) return std::nullopt;
  return read_shards(
      store, blaming(printable(store.where(name)), [&] { return parse_shard_index(*json); }));
}

// Attention masks and RoPE tables, which old checkpoints store and engines recompute.
bool is_recomputed(std::string_view name) {
  constexpr std::array kEndings = {".attn.bias", ".attention.bias", ".masked_bias", ".inv_freq"};
  return std::ranges::any_of(kEndings, [&](const char* ending) { return name.ends_with(ending); });
}

// Draft layers have a module of their own, or continue the numbering of the decoder's layers.
bool is_draft(std::string_view name, const Model& model) {
  for (const std::string_view wrapper : {"language_model.", "model.", "language_model."})
    if (name.starts_with(wrapper)) name.remove_prefix(wrapper.size());
  if (name.starts_with("mtp.") || name.starts_with("mtp_")) return true;
  constexpr std::string_view kLayers = "layers.";
  if (model.draft_layers.empty() || !name.starts_with(kLayers)) return false;
  std::size_t layer = 0;
  std::from_chars(name.data() + kLayers.size(), name.data() + name.size(), layer);
  return layer >= model.layers.size();
}

bool is_output_head(std::string_view name) {
  return name == "lm_head.weight" || name.ends_with(".lm_head.weight");
}

bool is_token_embedding(std::string_view name) {
  constexpr std::array kEndings = {"embed_tokens.weight", "wte.weight", "embeddings.weight",
                                   "embedding.weight", "embed_in.weight"};
  return std::ranges::any_of(kEndings, [&](const char* ending) { return name.ends_with(ending); });
}

// Files that no index names. Their names say how many there should be. Under another name than
// "model" they must hold the embedding, or they may be an adapter or a projector.
std::optional<WeightFiles> read_unindexed_set(Store& store, Model& model) {
  constexpr std::string_view kExtension = ".safetensors";
  std::map<std::pair<std::string, Count>, ShardIndex> sets;
  for (const std::string& name : store.list()) {
    if (!name.ends_with(kExtension) || name.find('/') != std::string::npos ||
        name.starts_with("adapter"))
      continue;
    const PartName part = parse_part_name(name, kExtension).value_or(PartName{name, 1, 1});
    sets[{part.stem, part.count}].files.push_back(name);
  }
  const auto other = [](const auto& set) { return set.first.first != "model"; };
  if (!std::ranges::all_of(sets, other)) std::erase_if(sets, other);
  if (sets.size() > 1)
    model.notes.emplace_back(
        "There are several sets of weights and no index, so they are estimated.");
  if (sets.size() != 1) return std::nullopt;

  const auto& [key, index] = *sets.begin();
  WeightFiles files = read_shards(store, index);
  const auto embeds = [](const Header& header) {
    return header && std::ranges::any_of(*header, is_token_embedding, &StoredTensor::name);
  };
  if (other(*sets.begin()) && std::ranges::none_of(files.headers, embeds)) return std::nullopt;
  const std::optional<PartName> first = parse_part_name(index.files.front(), kExtension);
  const std::size_t expected = key.second + (first && first->number == 0 ? 1 : 0);
  files.headers.resize(std::max(expected, files.headers.size()));
  return files;
}

// An index comes first, as in vLLM: it may add files to model.safetensors. One that names only
// absent files was often copied from the model that this one was made from.
std::optional<WeightFiles> find_weight_files(Store& store, Model& model) {
  std::optional<WeightFiles> absent;
  for (const std::string stem : {"model", "consolidated"}) {
    std::optional<WeightFiles> indexed = read_indexed_set(store, stem);
    if (indexed && any_present(*indexed)) return indexed;
    if (!absent) absent = std::move(indexed);
    if (Header header = read_shard(store, stem + ".safetensors"))
      return WeightFiles{{std::move(header)}, {}};
  }
  std::optional<WeightFiles> unindexed = read_unindexed_set(store, model);
  return unindexed ? unindexed : absent;
}

// What an engine keeps of the tensors, or nothing where the index promises others.
std::optional<Bytes> loaded_bytes(const WeightFiles& files, const Model& model) {
  std::unordered_set<std::string_view> seen(files.indexed_tensors.size());
  std::vector<const StoredTensor*> loaded;
  for (const Header& header : files.headers)
    for (const StoredTensor& tensor : *header)
      if (seen.insert(tensor.name).second && !is_recomputed(tensor.name) &&
          !is_draft(tensor.name, model))
        loaded.push_back(&tensor);

  // Saving drops a tied head, and some indexes still name it.
  const auto stored = [&](const std::string& name) {
    return seen.contains(name) || (model.outer.head == 0 && is_output_head(name));
  };
  if (loaded.empty() || !std::ranges::all_of(files.indexed_tensors, stored)) return std::nullopt;

  if (model.outer.head == 0 && std::ranges::any_of(loaded, is_token_embedding, &StoredTensor::name))
    std::erase_if(loaded, [](const StoredTensor* tensor) { return is_output_head(tensor->name); });

  Bytes total = 0;
  Bytes float32 = 0;
  for (const StoredTensor* tensor : loaded) {
    total = plus(total, tensor->bytes);
    if (tensor->float32) float32 += tensor->bytes;
  }
  // A float32 checkpoint is served in 16 bits; another's float32 scales and routers stay.
  return float32 > total / 2 ? total - float32 / 2 : total;
}

void set_exact_weights(const WeightFiles& files, Model& model) {
  const Count absent = std::ranges::count_if(files.headers, [](const Header& h) { return !h; });
  if (absent > 0) {
    model.notes.push_back(
        fmt::format("The checkpoint lacks {} of its {}, so weights are estimated.", absent,
                    counted(std::ssize(files.headers), "shard")));
    return;
  }
  model.exact_weights_bytes = loaded_bytes(files, model);
  if (!model.exact_weights_bytes) {
    model.notes.emplace_back("The checkpoint lacks tensors, so weights are estimated.");
    return;
  }
  const Bytes estimate = estimated_weights_bytes(model);
  if (*model.exact_weights_bytes < estimate / 4 * 3)
    model.notes.push_back(fmt::format(
        "The checkpoint holds {} where its config implies {}; check that they belong together.",
        format_bytes(*model.exact_weights_bytes), format_bytes(estimate)));
}

}  // namespace

bool read_exact_weights(Store& store, Model& model) {
  const std::optional<WeightFiles> files = find_weight_files(store, model);
  if (!files) return false;
  set_exact_weights(*files, model);
  return any_present(*files);
}

}  // namespace kvplan
