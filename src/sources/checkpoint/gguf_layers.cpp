#include "sources/checkpoint/gguf_layers.h"

#include "core/errors.h"
#include "core/text.h"

namespace kvplan {
namespace {

constexpr Bytes kStateElementBytes = 4;  // llama.cpp keeps all state in float32

class GgufLayerReader {
 public:
  GgufLayerReader(const GgufKeys& keys, const GgufArchitecture& architecture, Count layers)
      : keys_(keys),
        architecture_(architecture),
        layers_(layers),
        hidden_size_(keys.required("embedding_length")) {}

  Layer layer(Count index) const {
    Layer layer;
    const bool recurrent = index < layers_ && is_recurrent(index);
    if (recurrent) layer.states.push_back(state());
    if (kv_heads(index) > 0 && (!recurrent || architecture_.state_in == "all_beside_attention"))
      layer.attention = attention(index);
    if (layer.attention && index < layers_) add_side_caches(index, layer);
    return layer;
  }

 private:
  Count heads(Count index) const {
    return keys_.of_layer("attention.head_count", index).value_or(0);
  }
  Count kv_heads(Count index) const {
    return keys_.of_layer("attention.head_count_kv", index).value_or(heads(index));
  }

  bool is_recurrent(Count index) const {
    const std::string& where = architecture_.state_in;
    if (architecture_.state.empty()) return false;
    if (where.starts_with("all")) return true;
    if (where == "intervals") {
      if (const auto listed = keys_.of_layer("attention.recurrent_layers", index))
        return *listed != 0;
      const Count interval =
          keys_.count("full_attention_interval").value_or(architecture_.interval);
      if (interval == 0) reject("full_attention_interval is 0");
      return (index + 1) % interval != 0;
    }
    if (where == "no_mlp" && keys_.of_layer("feed_forward_length", index).value_or(0) > 0)
      return false;
    return kv_heads(index) == 0;
  }

  bool slides(Count index) const {
    constexpr std::string_view kPattern = "attention.sliding_window_pattern";
    const GgufValue* pattern = keys_.find(kPattern);
    if (!pattern && !architecture_.period) keys_.required(kPattern);
    if (pattern && (pattern->array || !architecture_.period))
      return (index < layers_ || index < pattern->length) && keys_.of_layer(kPattern, index) != 0;
    if (index >= layers_) return false;
    const Count period = keys_.count(kPattern).value_or(*architecture_.period);
    return period == 0 || index % period != (architecture_.first_full ? 0 : period - 1);
  }

  std::optional<Tokens> window(Count index) const {
    if (!architecture_.has_windows || architecture_.window_layers.value_or(layers_) != layers_)
      return std::nullopt;
    const Tokens stated =
        keys_.count("attention.sliding_window").value_or(architecture_.default_window);
    if (stated == 0 || !slides(index)) return std::nullopt;
    return architecture_.fixed_window.value_or(stated);
  }

  Count head_size(const std::string& key, bool sliding) const {
    if (const auto size = sliding ? keys_.count(key + "_swa") : std::nullopt) return *size;
    if (const auto size = keys_.count(key)) return *size;
    return heads(0) > 0 ? hidden_size_ / heads(0) : keys_.required(key);
  }

  Count caches(Count index) const {
    if (architecture_.looped) return keys_.count("num_loops").value_or(1);
    const Count cached = architecture_.cached_layers.value_or(
        layers_ - keys_.count("attention.shared_kv_layers").value_or(0));
    return index < cached || index >= layers_ ? 1 : 0;
  }

  Attention attention(Count index) const {
    const std::optional<Tokens> span = window(index);
    Attention result{.query_heads = heads(index),
                     .kv_heads = kv_heads(index),
                     .key_dim = head_size("attention.key_length", span.has_value()),
                     .value_dim = head_size("attention.value_length", span.has_value()),
                     .window = span,
                     .chunked = span && architecture_.chunked,
                     .caches = caches(index)};
    const Count query_rank = keys_.count("attention.q_lora_rank").value_or(0);
    // Older conversions lack the _mla keys, and then every head's K and V is cached.
    if (const Count key_dim = keys_.count("attention.key_length_mla").value_or(0); key_dim > 0) {
      const Count rank = keys_.required("attention.kv_lora_rank");
      result.latent = Latent{rank, result.key_dim - rank, query_rank};
      result.key_dim = key_dim - result.latent->rope_dim;
      result.value_dim = keys_.required("attention.value_length_mla");
    } else if (architecture_.compressed) {
      const Count rope_dim = keys_.required("rope.dimension_count");
      result.latent = Latent{result.key_dim - rope_dim, rope_dim, query_rank};
      result.key_dim -= rope_dim;
    }
    if (!architecture_.indexer.empty() && result.latent)
      result.selected_tokens = keys_.count("attention.indexer.top_k");
    return result;
  }

  State state() const {
    using Kind = State::Kind;
    const std::string& mixer = architecture_.state;
    const auto make = [](Kind kind, Count recurrent, Count channels, Count kernel) {
      return State{kind, recurrent, kStateElementBytes, channels, kernel - 1};
    };
    if (mixer == "convolution")
      return make(Kind::convolution, 0, hidden_size_, keys_.required("shortconv.l_cache"));
    if (mixer == "rwkv")
      return make(Kind::linear, times(hidden_size_, keys_.required("wkv.head_size")), hidden_size_,
                  keys_.count("token_shift_count").value_or(2) + 1);
    if (mixer == "linear") {
      const Count size = head_size("attention.key_length", false);
      return make(Kind::linear, times(heads(0), size, size), 0, 1);
    }
    const Count kernel = keys_.required("ssm.conv_kernel");
    if (mixer == "kimi_delta") {
      const Count size = keys_.required("kda.head_dim");
      return make(Kind::kimi_delta, times(heads(0), size, size), times(3, heads(0), size), kernel);
    }
    const Count inner = keys_.required("ssm.inner_size");
    const Count size = keys_.required("ssm.state_size");
    if (mixer == "mamba") return make(Kind::mamba, times(inner, size), inner, kernel);
    const Count groups = keys_.required("ssm.group_count");
    const Count group_channels = times(2, groups, size);
    State result = make(Kind::gated_delta, times(inner, size), plus(inner, group_channels), kernel);
    if (mixer == "mamba2") {
      result.kind = Kind::mamba2;
      result.groups = groups;
      result.group_channels = group_channels;
    }
    return result;
  }

  bool has_indexer(Count index) const {
    const std::string& where = architecture_.indexer;
    if (where.empty()) return false;
    if (const auto listed = keys_.of_layer("attention.indexer.types", index)) return *listed != 0;
    if (where == "after_dense")
      return index >= keys_.count("leading_dense_block_count").value_or(0);
    // Early GLM-5.2 files list no indexers; llama.cpp knows them by their length.
    if (where == "glm" && keys_.required("context_length") >= Tokens{1} << 20)
      return index < 2 || index % 4 == 2;
    return true;
  }

  void add_side_caches(Count index, Layer& layer) const {
    using Kind = SideCache::Kind;
    constexpr std::string_view kIndexerWidth = "attention.indexer.key_length";
    if (has_indexer(index))
      layer.side_caches.push_back({Kind::indexer, keys_.required(kIndexerWidth)});
    if (!architecture_.compressed) return;

    constexpr std::string_view kRatios = "attention.compress_ratios";
    if (!keys_.find(kRatios)) keys_.required(kRatios);
    const Tokens tokens = *keys_.of_layer(kRatios, index);
    if (tokens == 0) return;
    if (tokens != 4 && tokens != 128) reject("compress_ratios has {}, not 0, 4 or 128", tokens);
    const bool overlapping = tokens == 4;
    layer.side_caches.push_back({Kind::compressed, keys_.required("attention.key_length"), tokens});
    if (overlapping)
      layer.side_caches.push_back({Kind::indexer, keys_.required(kIndexerWidth), tokens});
    // Values and scores of the entry being built; overlap doubles both its tokens and its width.
    Count width = 0;
    for (const SideCache& side : layer.side_caches) width += side.width;
    layer.states.push_back({State::Kind::compressor, times(2, tokens, width, overlapping ? 4 : 1),
                            kStateElementBytes});
  }

  const GgufKeys& keys_;
  const GgufArchitecture& architecture_;
  Count layers_;  // without draft layers
  Count hidden_size_;
};

}  // namespace

GgufKeys::GgufKeys(const GgufHeader& header)
    : header_(header), prefix_(header.text("general.architecture") + ".") {}

Count GgufKeys::required(std::string_view key) const {
  const std::optional<Count> value = count(key);
  if (!value) reject("key {} is missing; convert the model again", in_quotes(full(key)));
  return *value;
}

std::optional<Count> GgufKeys::of_layer(std::string_view key, Count layer) const {
  const GgufValue* value = find(key);
  if (!value || !value->array) return count(key);
  if (layer >= std::ssize(value->integers) || value->integers[layer] < 0)
    reject("key {} has no whole number for layer {}", in_quotes(full(key)), layer);
  return value->integers[layer];
}

void read_gguf_layers(const GgufKeys& keys, const GgufArchitecture& architecture, Model& model) {
  const Count blocks = keys.required("block_count");
  const Count layers = blocks - keys.count("nextn_predict_layers").value_or(0);
  if (layers < 1 || blocks > kMaxLayers)
    reject("block_count gives {} layers; kvplan takes 1 to {}", with_commas(layers), kMaxLayers);
  const GgufLayerReader reader(keys, architecture, layers);
  for (Count index = 0; index < blocks; ++index)
    (index < layers ? model.layers : model.draft_layers).push_back(reader.layer(index));
}

}  // namespace kvplan
