#pragma once

#include <vector>

#include "core/pages.h"
#include "core/sharding.h"
#include "engines/llama_cpp/flags.h"

namespace kvplan::llama_cpp {

constexpr Tokens kCellMultiple = 256;

// How the server divides -c among its slots.
struct Shape {
  Shape(Tokens total, Count slot_count, bool is_unified, const Settings& settings);

  Tokens total_tokens;
  Count slots;
  bool unified;  // one stream of cells for all slots, instead of one each
  Tokens cells;  // of a stream
  Tokens micro_batch;
};

// The KV, recurrent and compute buffers of one GPU, for any shape.
class Buffers {
 public:
  Buffers(const Model& model, const Shard& shard, const Settings& settings, const CacheDtype& dtype,
          const EngineRules& rules);

  bool shares_cells(const Shape& shape) const { return shape.unified && !private_streams_; }
  Bytes cache_bytes(const Shape& shape) const;    // exact
  Bytes compute_bytes(const Shape& shape) const;  // an estimate
  std::vector<Pool> pools(const Shape& shape, const std::string& slots_name) const;

 private:
  void add_cache(int layer, const PageGroup& part);
  void add_work(const Layer& layer, const Model& model, const CacheDtype& dtype);
  Count streams(const Shape& shape) const { return shares_cells(shape) ? 1 : shape.slots; }
  Count cells(const PageGroup& part, const Shape& shape) const;

  std::vector<PageGroup> parts_;  // a page is one cell, or one slot's state
  bool private_streams_ = false;

  bool flash_attention_;
  Bytes mask_cell_bytes_;
  bool logits_for_batch_;
  Count vocabulary_;  // 0 on a GPU without the output
  Count hidden_size_;
  Count query_heads_ = 0;
  Count widest_work_ = 0;        // float32 values alive for each token, in the most demanding layer
  Count unpacked_elements_ = 0;  // of a quantised cell, which flash attention widens to 16 bits
};

}  // namespace kvplan::llama_cpp
