#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/deployment.h"
#include "kernels/problem.h"
#include "kernels/tiling.h"

namespace kvplan {

// What a decode step reads of each conversation, alike in one or more layers.
struct Part {
  std::string label;                    // "GQA 32/8 x 128, window 1,024"
  Bytes read_bytes = 0;                 // of one layer of one conversation
  std::optional<kernels::Shape> shape;  // without one, the part is timed as a plain read
  std::string plain_reason;
  int tokens = 0;   // the kernel's sequence length
  Count pages = 0;  // of one layer in one slot

  std::vector<Bytes> offsets;           // of each layer's region in a slot
  std::vector<Bytes> borrowed_offsets;  // read again by layers that have no cache of their own
};

// The plan's pages, arranged for allocation. A slot has the size of one conversation's pages over
// all groups. Within it each layer's pages lie together, as in an engine's tensor for each layer;
// a conversation's page table draws them from all slots.
struct Layout {
  Bytes conversation_bytes = 0;  // as planned
  Bytes slot_bytes = 0;          // that, aligned
  // Pool memory that no conversation can use: held back by the engine, or in a pool that is left
  // over when another is full.
  Bytes unusable_bytes = 0;
  Bytes short_bytes = 0;  // by which the pages are smaller than the parts; normally none
  kernels::Element element = kernels::Element::kBf16;
  std::vector<Part> parts;
};

Layout lay_out(const Deployment& deployment, const kernels::Card& card);

}  // namespace kvplan
