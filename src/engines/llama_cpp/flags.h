#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/query.h"

namespace kvplan::llama_cpp {

// What llama-server's flags and kvplan's options say about memory.
struct Settings {
  std::optional<Tokens> total_tokens;  // -c, over all slots; 0 is the trained length
  bool whole_command = false;          // so a missing -c is the server's to choose
  bool usual_fit = true;               // no flag turns off or tunes --fit
  std::optional<Count> slots;
  bool unified = false;               // as flagged; see Shape for what the server does
  std::optional<Tokens> slot_tokens;  // --kv-unified-per-slot
  std::string key_type = "f16";
  std::string value_type = "f16";
  bool flash_attention = true;
  bool full_windows = false;
  bool embeddings = false;
  Tokens batch = 2048;
  Tokens micro_batch = 512;  // 0 is the whole batch

  std::optional<Count> gpu_layers;  // absent for all
  Count host_expert_layers = 0;
  std::vector<double> gpu_shares;  // one for each GPU

  std::optional<Tokens> trained_tokens;   // after overrides and RoPE scaling
  std::vector<std::string> length_flags;  // the words that changed it
};

Settings read_settings(const Query& query);

// kvplan's type for one of llama.cpp's; f16 for those that this release lacks.
CacheDtype cache_dtype(const Settings& settings, const EngineRules& rules);

}  // namespace kvplan::llama_cpp
