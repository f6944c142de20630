#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/query.h"
#include "core/sharding.h"

namespace kvplan {

// A query and its pasted flags, as SGLang reads them. What is absent takes the release's default.
struct SglangSettings {
  enum class Draft { none, ngram, own_layers, eagle_head };

  std::shared_ptr<const Model> model;  // as served
  CacheDtype dtype;
  Parallel parallel;
  Count attention_dp = 1;    // replicas that share one set of --tp-size GPUs
  bool splits_head = false;  // over those replicas too
  std::optional<double> fraction;
  std::optional<Tokens> context_length;
  bool whole_command = false;
  bool exceeds_model_allowed = false;
  bool keeps_fraction_on_aiter = false;
  bool vision = false;
  bool latent = false;
  bool sparse = false;
  std::string backend;
  Tokens page_tokens = 1;

  std::optional<Count> max_requests;
  std::optional<Tokens> max_total_tokens;
  std::optional<Tokens> chunk_tokens;  // not positive where chunking is off
  Tokens max_prefill_tokens = 0;
  std::optional<Count> graph_batch;
  bool decode_graphs = true;
  bool prefill_graphs = true;
  bool radix_cache = true;
  bool overlap = true;

  bool window_pool_allowed = true;
  double window_ratio = 0;
  double state_ratio = 0;
  std::optional<Count> state_slots;
  Bytes state_element_bytes = 4;
  std::string state_strategy;

  Draft draft = Draft::none;
  Tokens draft_tokens = 0;

  std::vector<std::string> flags;  // that reproduce all of this, but for the fraction and length

  Count tp_size() const { return parallel.tp * attention_dp; }
};

// Throws InputError for a flag that kvplan does not model.
SglangSettings read_sglang_settings(const Query& query);

}  // namespace kvplan
