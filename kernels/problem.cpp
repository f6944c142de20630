#include "kernels/problem.h"

#include <cmath>

namespace kvplan::kernels {

double Shape::score_scale() const { return key_scale / std::sqrt(static_cast<double>(key_dim)); }

int Shape::first_live_token(int tokens) const {
  if (window_tokens == 0 || tokens <= window_tokens) return 0;
  return chunked ? (tokens - 1) / window_tokens * window_tokens : tokens - window_tokens;
}

int Shape::live_pages(int tokens) const {
  if (tokens == 0) return 0;
  return (tokens - 1) / page_tokens - first_live_token(tokens) / page_tokens + 1;
}

std::int64_t live_bytes(const Shape& shape, std::span<const Sequence> sequences) {
  std::int64_t tokens = 0;
  for (const Sequence& sequence : sequences) {
    tokens += sequence.tokens - shape.first_live_token(sequence.tokens);
  }
  return tokens * shape.kv_heads * shape.row_bytes();
}

}  // namespace kvplan::kernels
