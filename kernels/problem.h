// What one layer's decode attention is asked to do: one new query token for each sequence.
#pragma once

#include <cstdint>
#include <span>

namespace kvplan::kernels {

enum class Element { kBf16, kFp16, kFp8 };  // kFp8 is E4M3.

constexpr int element_bytes(Element element) { return element == Element::kFp8 ? 1 : 2; }

// A page holds [kv_heads][page_tokens] rows. A row is one token's K followed by its V, or, when
// `latent`, K alone, whose first `value_dim` elements are also V (absorbed MLA).
struct Shape {
  int query_heads = 0;
  int kv_heads = 0;
  int key_dim = 0;
  int value_dim = 0;
  bool latent = false;
  Element element = Element::kBf16;
  int page_tokens = 16;
  int window_tokens = 0;  // 0: attend to everything.
  bool chunked = false;   // The window restarts at each multiple of its size instead of sliding.
  float key_scale = 1;    // Stored values times these are the true ones.
  float value_scale = 1;

  int group() const { return query_heads / kv_heads; }
  int row_bytes() const { return (key_dim + (latent ? 0 : value_dim)) * element_bytes(element); }
  std::int64_t page_bytes() const { return std::int64_t{kv_heads} * page_tokens * row_bytes(); }

  // Queries are [sequence][query_heads][key_dim] and outputs [sequence][query_heads][value_dim].
  Element query_element() const { return element == Element::kBf16 ? element : Element::kFp16; }
  std::int64_t query_bytes(std::int64_t sequences) const {
    return sequences * query_heads * key_dim * 2;
  }
  std::int64_t output_bytes(std::int64_t sequences) const {
    return sequences * query_heads * value_dim * 2;
  }

  // What multiplies a product of a query and a stored key before the softmax.
  double score_scale() const;
  // Of a sequence of `tokens`: the first token attended to, and how many pages hold the live ones.
  int first_live_token(int tokens) const;
  int live_pages(int tokens) const;
};

// Token t lies in row t % page_tokens of its page. A sequence's live pages are consecutive entries
// of the page table.
struct Sequence {
  int tokens = 0;
  std::int64_t first_page = 0;  // The entry for the page that holds the first live token.
};

// The bytes that attention must read: each live one once, no padding.
std::int64_t live_bytes(const Shape& shape, std::span<const Sequence> sequences);

}  // namespace kvplan::kernels
