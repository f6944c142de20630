#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/query.h"
#include "core/sharding.h"
#include "engines/model_traits.h"

namespace kvplan {

// What vLLM would run with: kvplan's options, the pasted flags and the release's defaults together.
struct VllmSettings {
  std::shared_ptr<const Model> model;  // with its weights as --dtype and --quantization leave them
  Bytes element_bytes = 2;             // of activations
  CacheDtype dtype;
  bool cache_type_declared = false;  // `auto` means the checkpoint's type
  Parallel parallel;
  bool expert_parallel = false;  // ranks hold whole experts rather than a slice of each
  std::vector<Count> stage_layers;

  Tokens context = 0;
  Tokens max_length = 0;  // --max-model-len
  bool length_flagged = false;
  bool context_flagged = false;  // the context is that length
  bool length_fitted = false;    // --max-model-len -1: as long as the pool allows
  std::optional<Tokens> model_limit;

  double utilization = 0;
  bool extensible = false;  // the pool is sized after warm-up, from what is then free
  std::optional<Bytes> pool_bytes;
  std::optional<Count> pool_blocks;

  Count max_sequences = 0;
  Tokens batch_tokens = 0;
  Tokens in_flight_tokens = 0;
  bool chunked_prefill = true;

  std::optional<Tokens> block_tokens;
  bool prefix_caching = true;
  bool window_pages = true;  // window layers of a mixed model free their old pages
  bool chunked_pages = true;
  std::optional<Bytes> recurrent_element_bytes;
  std::optional<Bytes> conv_element_bytes;

  Count draft_tokens = 0;
  enum class Draft { none, own_layers, eagle_head };
  Draft draft = Draft::none;

  Count lora_slots = 0;
  Count lora_rank = 0;
  Bytes offloaded_bytes = 0;  // the most that --cpu-offload-gb moves to the host, from each GPU

  bool runner_v2 = false;
  bool compiled = true;
  bool full_graphs = true;
  bool piecewise_graphs = true;
  bool graphs_charged = true;
  std::optional<Tokens> largest_graph;
  std::optional<Count> graph_sizes;  // how many, where they are listed
  bool encoders_loaded = false;
  bool encoders_profiled = false;
  Tokens whole_item_tokens = 0;  // of an image or a video that one batch must hold
  bool encoders_copied = false;  // whole on every rank
  std::string backend;           // of attention, in lower case; empty where vLLM chooses
  bool flashinfer = false;
  std::optional<bool> flashinfer_sampler;
  std::vector<std::string> kernel_choices;  // flags that move workspaces by an unknown amount

  std::optional<std::string> card_refusal;  // of the release or the precision, on this card
  std::optional<std::string> refusal;       // of the flags themselves
  std::vector<std::string> notes;
  // Pasted settings that change memory and that the launch command repeats as they were.
  std::vector<std::string> kept_environment;
  std::vector<std::string> kept_flags;
};

VllmSettings read_vllm_settings(const Query& query);

// One for each stage, with draft layers on the last.
std::vector<Shard> vllm_shards(const VllmSettings& settings);

// Reads back as the same settings.
std::vector<std::string> vllm_command(const Query& query, const VllmSettings& settings);

}  // namespace kvplan
