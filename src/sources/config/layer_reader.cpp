#include "sources/config/layer_reader.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/errors.h"
#include "core/text.h"

namespace kvplan {
namespace {

enum class Reach { none, full, sliding, chunked };

// transformers' names for kinds of layer, and the rule that a family needs to have such a layer.
struct LayerType {
  std::string_view name;
  Reach reach;
  std::string_view needs;
};
constexpr std::array<LayerType, 15> kLayerTypes{{
    {"full_attention", Reach::full, "Heads"},
    {"attention", Reach::full, "Heads"},
    {"sliding_attention", Reach::sliding, "Window"},
    {"chunked_attention", Reach::chunked, "ChunkSize"},
    {"deepseek_sparse_attention", Reach::full, "IndexerWidth"},
    {"qwen_sparse_attention", Reach::full, "IndexerWidth"},
    {"minimax_m3_sparse", Reach::full, "IndexerWidth"},
    {"hybrid", Reach::full, "StateKind"},
    {"hybrid_sliding", Reach::sliding, "StateKind"},
    {"linear_attention", Reach::none, "StateKind"},
    {"mamba", Reach::none, "StateKind"},
    {"conv", Reach::none, "StateKind"},
    {"recurrent", Reach::none, "StateKind"},
    {"mlp", Reach::none, "HasMlp"},
    {"moe", Reach::none, "HasMlp"},
}};

constexpr std::array<std::pair<std::string_view, State::Kind>, 7> kStateKinds{{
    {"mamba", State::Kind::mamba},
    {"mamba2", State::Kind::mamba2},
    {"gated_delta", State::Kind::gated_delta},
    {"kimi_delta", State::Kind::kimi_delta},
    {"linear", State::Kind::linear},
    {"convolution", State::Kind::convolution},
    {"compressor", State::Kind::compressor},
}};

using MlpModules = std::array<std::string_view, 3>;
constexpr MlpModules kDenseModules{"mlp.gate_proj", "mlp.up_proj", "mlp.down_proj"};
constexpr MlpModules kSharedModules{"mlp.shared_experts.gate_proj", "mlp.shared_experts.up_proj",
                                    "mlp.shared_experts.down_proj"};
constexpr MlpModules kRoutedModules{"mlp.experts.0.gate_proj", "mlp.experts.0.up_proj",
                                    "mlp.experts.0.down_proj"};
constexpr MlpModules kParallelModules{"experts.0.gate_proj", "experts.0.up_proj",
                                      "experts.0.down_proj"};

Reach read_reach(Reading& rules) {
  const ConfigValue& type = rules.rule("Type");
  if (type.is_null()) {
    if (!rules.flag("Attends", true)) return Reach::none;
    if (rules.flag("Chunks")) return Reach::chunked;
    return rules.flag("Slides") ? Reach::sliding : Reach::full;
  }
  const auto* const known = std::ranges::find(kLayerTypes, type.text, &LayerType::name);
  if (known == kLayerTypes.end() || !rules.family().rules.contains(known->needs))
    type.fail(fmt::format("a kind of layer that {} has", rules.family().name));
  return known->reach;
}

class LayerReader {
 public:
  LayerReader(Reading& rules, Count index, std::vector<Matrix>& matrices)
      : rules_(rules), index_(index), hidden_(rules.dimension("Hidden")), matrices_(matrices) {}

  Layer read(Reach reach) {
    if (reach != Reach::none) read_attention(reach);
    if (rules_.flag("Recurs")) read_state();
    if (const Count channels = rules_.amount("SideConvChannels"))
      layer_.states.push_back({.kind = State::Kind::convolution,
                               .conv_channels = channels,
                               .conv_taps = rules_.dimension("SideConvTaps")});
    if (rules_.flag("HasMlp", true)) read_mlp();
    add_matrix(&LayerParameters::mixer, "self_attn.extra_proj", rules_.amount("MixerWeights"));
    add_other(times(rules_.amount("Norms", 2), rules_.amount("NormVectors", 1), hidden_));
    add_other(rules_.amount("LayerExtras"));
    return layer_;
  }

 private:
  void add_other(Count parameters) {
    layer_.parameters.other = plus(layer_.parameters.other, parameters);
  }

  void add_matrix(Count LayerParameters::* total, std::string_view module, Count parameters) {
    if (parameters == 0) return;
    layer_.parameters.*total = plus(layer_.parameters.*total, parameters);
    Matrix matrix{Matrix::Role::mixer, index_, module, parameters};
    if (total == &LayerParameters::mlp) matrix.role = Matrix::Role::mlp;
    if (total == &LayerParameters::experts) matrix.role = Matrix::Role::experts;
    matrices_.push_back(matrix);
  }

  void read_attention(Reach reach) {
    Attention& attention = layer_.attention.emplace();
    attention.query_heads = rules_.dimension("Heads");
    attention.key_dim = rules_.dimension("HeadDim");
    attention.value_dim =
        rules_.rule("ValueDim").is_null() ? attention.key_dim : rules_.dimension("ValueDim");
    attention.caches = rules_.amount("Caches", 1);
    attention.chunked = reach == Reach::chunked;
    if (reach != Reach::full)
      attention.window = rules_.dimension(attention.chunked ? "ChunkSize" : "Window");
    if (const Count selected = rules_.amount("SelectedTokens"))
      attention.selected_tokens = selected;

    if (rules_.flag("Latent"))
      read_latent(attention);
    else
      read_heads(attention);
    add_matrix(
        &LayerParameters::mixer, "self_attn.o_proj",
        rules_.amount("OutputWeights", times(attention.query_heads, attention.value_dim, hidden_)));
    add_matrix(&LayerParameters::mixer, "self_attn.g_proj",
               times(rules_.amount("GateWidth"), hidden_));
    if (rules_.flag("OutputBias")) add_other(hidden_);
    add_other(rules_.amount("AttentionExtras"));
    read_side_caches();
  }

  void read_heads(Attention& attention) {
    attention.kv_heads = rules_.dimension("KvHeads");
    if (attention.query_heads % attention.kv_heads != 0)
      reject("{} cannot share {} evenly; check {}", counted(attention.query_heads, "query head"),
             counted(attention.kv_heads, "KV head"), in_quotes(rules_.rule("KvHeads").key));
    const Count queries = times(attention.query_heads, attention.key_dim);
    const Count own_heads = attention.caches > 0 ? attention.kv_heads : 0;
    const Count keys = times(own_heads, attention.key_dim);
    const Count values = times(own_heads, attention.value_dim);
    add_matrix(&LayerParameters::mixer, "self_attn.q_proj",
               rules_.amount("QueryWeights", times(queries, hidden_)));
    add_matrix(&LayerParameters::key_value, "self_attn.k_proj",
               rules_.amount("KeyWeights", times(keys, hidden_)));
    add_matrix(&LayerParameters::key_value, "self_attn.v_proj",
               rules_.amount("ValueWeights", times(values, hidden_)));
    if (rules_.flag("QkvBias")) add_other(plus(queries, keys, values));
  }

  void read_latent(Attention& attention) {
    const Latent latent{rules_.dimension("LatentRank"),
                        rules_.rule("RopeDim").count(0, kMaxDimension), rules_.amount("QueryRank")};
    attention.latent = latent;
    attention.kv_heads = 1;
    const Count queries = times(attention.query_heads, attention.key_dim + latent.rope_dim);
    const Count expanded = times(attention.query_heads, attention.key_dim + attention.value_dim);
    const bool compressed = latent.query_rank > 0;
    add_matrix(&LayerParameters::key_value, "self_attn.q_a_proj",
               times(hidden_, latent.query_rank));
    add_matrix(
        &LayerParameters::mixer, compressed ? "self_attn.q_b_proj" : "self_attn.q_proj",
        rules_.amount("QueryWeights", times(compressed ? latent.query_rank : hidden_, queries)));
    add_matrix(&LayerParameters::key_value, "self_attn.kv_a_proj_with_mqa",
               times(hidden_, latent.rank + latent.rope_dim));
    add_matrix(&LayerParameters::mixer, "self_attn.kv_b_proj",
               rules_.amount("ExpansionWeights", times(latent.rank, expanded)));
    add_other(latent.rank + latent.query_rank);
  }

  void read_side_caches() {
    if (const Count width = rules_.amount("CompressedWidth")) {
      layer_.side_caches.push_back(
          {SideCache::Kind::compressed, width, rules_.dimension("CompressedTokens"), std::nullopt});
      add_matrix(&LayerParameters::key_value, "self_attn.compressor",
                 rules_.amount("CompressorWeights"));
    }
    if (const Count width = rules_.amount("IndexerWidth")) {
      SideCache indexer{SideCache::Kind::indexer, width, rules_.amount("IndexerTokens", 1),
                        std::nullopt};
      if (const Bytes bytes = rules_.amount("IndexerBytes")) indexer.entry_bytes = bytes;
      layer_.side_caches.push_back(indexer);
      add_matrix(&LayerParameters::key_value, "self_attn.indexer.wq_b",
                 rules_.amount("IndexerWeights"));
    }
  }

  void read_state() {
    State& state = layer_.states.emplace_back();
    for (const auto& [name, kind] : kStateKinds)
      if (name == rules_.rule("StateKind").text) state.kind = kind;
    state.recurrent_elements = rules_.amount("StateElements");
    const std::string& dtype = rules_.rule("StateDtype").text;
    state.recurrent_element_bytes = dtype.ends_with("float32") || dtype == "fp32" ? 4 : 2;
    state.conv_channels = rules_.amount("ConvChannels");
    state.conv_taps = state.conv_channels > 0 ? rules_.dimension("ConvKernel") - 1 : 0;
    state.groups = rules_.amount("Groups");
    state.group_channels = rules_.amount("GroupChannels");

    const bool named_attention =
        state.kind == State::Kind::kimi_delta || state.kind == State::Kind::linear;
    add_matrix(&LayerParameters::mixer,
               named_attention ? "self_attn.q_proj" : "linear_attn.in_proj",
               rules_.amount("StateInputWeights"));
    add_matrix(&LayerParameters::mixer,
               named_attention ? "self_attn.o_proj" : "linear_attn.out_proj",
               rules_.amount("StateOutputWeights"));
    add_other(plus(times(state.conv_channels, state.conv_taps + 1), rules_.amount("StateExtras")));
  }

  void add_mlp(Count LayerParameters::* total, const MlpModules& modules, Count copies,
               Count inputs, Count width) {
    const bool gated = rules_.flag("Gated", true);
    for (const std::string_view module : std::span(modules).subspan(gated ? 0 : 1))
      add_matrix(total, module, times(copies, inputs, width));
    if (width > 0 && rules_.flag("MlpBias"))
      add_other(times(copies, plus(times(gated ? 2 : 1, width), inputs)));
  }

  void read_mlp() {
    Mlp& mlp = layer_.mlp;
    if (!rules_.flag("Sparse")) {
      mlp.width = rules_.dimension("DenseWidth");
      add_mlp(&LayerParameters::mlp, kDenseModules, 1, hidden_, mlp.width);
      return;
    }
    mlp.width = rules_.amount("SharedWidth");
    mlp.experts = rules_.dimension("Experts");
    mlp.active_experts = rules_.rule("ActiveExperts").count(1, mlp.experts);
    mlp.expert_width = rules_.dimension("ExpertWidth");
    const Count inputs = rules_.amount("ExpertInputs", hidden_);
    const bool parallel =
        rules_.flag("SharedIsDense");  // the experts are beside the MLP, not in it
    add_mlp(&LayerParameters::mlp, parallel ? kDenseModules : kSharedModules, 1, hidden_,
            mlp.width);
    add_mlp(&LayerParameters::experts, parallel ? kParallelModules : kRoutedModules, mlp.experts,
            inputs, mlp.expert_width);
    if (inputs != hidden_)
      add_matrix(&LayerParameters::mlp, "mlp.fc1_latent_proj", times(2, hidden_, inputs));
    add_other(plus(times(mlp.experts, hidden_), rules_.amount("RouterExtras")));
  }

  Reading& rules_;
  Count index_;
  Count hidden_;
  std::vector<Matrix>& matrices_;
  Layer layer_;
};

}  // namespace

Layer read_layer(Reading& reading, Count index, bool draft, std::vector<Matrix>& matrices) {
  reading.enter_layer(index);
  reading.bind("IsDraft", ConfigValue::of_flag(draft));
  const Reach reach = read_reach(reading);
  reading.bind("IsAttention", ConfigValue::of_flag(reach != Reach::none));
  reading.bind("IsSliding", ConfigValue::of_flag(reach == Reach::sliding));
  return LayerReader(reading, index, matrices).read(reach);
}

}  // namespace kvplan
