#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/units.h"

namespace kvplan {

// MLA stores one vector of rank + rope_dim for all heads, serving as both K and V.
struct Latent {
  Count rank = 0;
  Count rope_dim = 0;
  Count query_rank = 0;  // 0 where queries are not compressed
  bool operator==(const Latent&) const = default;
};

// MHA, GQA and MQA differ only in kv_heads.
struct Attention {
  Count query_heads = 0;
  Count kv_heads = 0;   // 1 with a latent
  Count key_dim = 0;    // of one head; with a latent, decompressed and without the RoPE part
  Count value_dim = 0;  // of one head; with a latent, decompressed
  std::optional<Latent> latent;
  std::optional<Tokens> window;
  bool chunked = false;  // the window restarts at its multiples instead of sliding
  Count caches = 1;      // 0 for a layer that reads an earlier one's; several for a looped layer
  std::optional<Tokens> selected_tokens;  // sparse attention reads only so many, but stores all
  bool operator==(const Attention&) const = default;
};

// Entries that grow with the context, whatever the layer's window. Whole on every rank.
struct SideCache {
  enum class Kind { indexer, compressed };
  static constexpr std::array<std::string_view, 2> kKindNames = {"indexer", "compressed"};
  Kind kind = Kind::indexer;
  Count width = 0;
  Tokens tokens_per_entry = 1;
  std::optional<Bytes> entry_bytes;  // where the format is fixed; else the cache's dtype
  bool operator==(const SideCache&) const = default;
};

// Memory of a fixed size for each conversation. The cache's dtype does not apply to it.
struct State {
  enum class Kind { mamba, mamba2, gated_delta, kimi_delta, linear, convolution, compressor };
  static constexpr std::array<std::string_view, 7> kKindNames = {
      "mamba", "mamba2", "gated_delta", "kimi_delta", "linear", "convolution", "compressor"};
  Kind kind = Kind::mamba;
  Count recurrent_elements = 0;
  Bytes recurrent_element_bytes = 2;  // as the model asks for; an engine may widen it
  Count conv_channels = 0;
  Count conv_taps = 0;       // kernel - 1, stored in 16 bits
  Count groups = 0;          // Mamba-2: copied when there are more ranks than groups
  Count group_channels = 0;  // Mamba-2: the part of conv_channels that belongs to the groups
  bool operator==(const State&) const = default;
};

template <typename Part>
std::string_view kind_name(const Part& part) {
  return Part::kKindNames.at(static_cast<std::size_t>(part.kind));
}

struct Mlp {
  Count width = 0;  // of the dense MLP, or of the shared experts together
  Count experts = 0;
  Count active_experts = 0;
  Count expert_width = 0;
  bool operator==(const Mlp&) const = default;
};

// A layer's parameters, sorted by how tensor parallelism divides them.
struct LayerParameters {
  Count mixer = 0;      // query and output projections, MLA's up-projections, recurrent mixers
  Count key_value = 0;  // divided no further than kv_heads; MLA's down-projections
  Count mlp = 0;        // dense MLP and shared experts
  Count experts = 0;    // all routed experts
  Count other = 0;      // norms and routers: on every rank, never quantised
  bool operator==(const LayerParameters&) const = default;
};

// Holds width x min(tokens, window) + side entries x tokens + state.
struct Layer {
  std::optional<Attention> attention;
  std::vector<SideCache> side_caches;
  std::vector<State> states;
  Mlp mlp;
  LayerParameters parameters;
  bool operator==(const Layer&) const = default;
};

// The parameters outside the layers.
struct OuterParameters {
  Count embedding = 0;  // tables that are looked up rather than read whole; split by vocabulary
  Count head = 0;       // 0 when tied to the embedding
  Count encoders = 0;   // vision and audio towers with their projectors
  Count other = 0;      // the final norm, learned positions
  bool operator==(const OuterParameters&) const = default;
};

// Mean bits for each stored parameter, scales and unquantised modules included.
struct WeightFormat {
  std::string name = "bf16";  // "fp8", "awq", "mxfp4", "q4_k" ...
  double mixer_bits = 16;     // key_value too
  double mlp_bits = 16;
  double expert_bits = 16;
  double embedding_bits = 16;
  double head_bits = 16;
  double encoder_bits = 16;
  double other_bits = 16;
  bool operator==(const WeightFormat&) const = default;
};

struct Model {
  std::string name;
  std::string family;  // transformers' outer model_type, or GGUF's architecture; for engines' data
  std::string source;  // where the figures came from
  std::vector<std::string> hub_ids;
  std::string location;  // a local path or Hub id that an engine can load, if one is known

  Count hidden_size = 0;
  Count vocabulary = 0;
  std::optional<Tokens> max_context;     // the longest an engine accepts, RoPE scaling included
  std::optional<Tokens> stated_context;  // where YaRN stretches max_context: the limit before that
  bool bidirectional_images = false;     // an image's tokens see each other, so share one batch
  std::vector<Layer> layers;
  std::vector<Layer> draft_layers;  // multi-token prediction; loaded only for speculation

  OuterParameters outer;
  WeightFormat weight_format;
  std::optional<Bytes> exact_weights_bytes;  // read from a checkpoint or given; no draft layers
  std::optional<std::string> cache_dtype;    // declared by the checkpoint: "fp8", "nvfp4"
  std::vector<std::string> notes;            // what a reader of the answer should know
  bool what_if = false;                      // reshaped, so that no checkpoint has this shape
  bool weights_given = false;       // exact_weights_bytes is the user's figure, taken as loaded
  bool weights_recomputed = false;  // weight_format is the user's, not the checkpoint's

  std::optional<Tokens> context_before_yarn() const {
    return stated_context ? stated_context : max_context;
  }
  bool operator==(const Model&) const = default;
};

// Layers that are equal, in order of first appearance.
struct LayerKind {
  Layer layer;
  std::vector<int> indices;
};
std::vector<LayerKind> layer_kinds(const std::vector<Layer>& layers);

// "MHA", "GQA", "MQA" or "MLA".
std::string attention_name(const Attention& attention);

constexpr Count kMaxLayers = 4096;

// Throws InputError for an impossible shape. Every source's model passes through here.
void validate(const Model& model);
void validate(const Layer& layer);

}  // namespace kvplan
