#include "kernels/reference.h"

#include <bit>
#include <cmath>
#include <limits>

#include "kernels/pattern.h"

namespace kvplan::kernels {
namespace {

// Shifting a narrow float's fields into a float32 leaves it short by the difference of the biases.
double widen_fields(bool negative, std::uint32_t fields, float bias_factor) {
  const double magnitude = static_cast<double>(std::bit_cast<float>(fields)) * bias_factor;
  return negative ? -magnitude : magnitude;
}

void read_pattern(Element element, std::uint64_t position, double* values, int count) {
  const int bits = 8 * element_bytes(element);
  for (int i = 0; i < count; position += 8) {
    const std::uint64_t word = pattern_word(element, position);
    for (int shift = 0; shift < 64 && i < count; shift += bits) {
      values[i++] = decode_element(element, (word >> shift) & ((1U << bits) - 1));
    }
  }
}

}  // namespace

double decode_element(Element element, std::uint32_t bits) {
  constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
  if (element == Element::kBf16) return std::bit_cast<float>(bits << 16);
  if (element == Element::kFp8) {
    if ((bits & 0x7f) == 0x7f) return kNan;
    return widen_fields((bits & 0x80) != 0, (bits & 0x7f) << 20, 0x1p120F);
  }
  if ((bits & 0x7c00) == 0x7c00) return kNan;  // Infinity too: either is a wrong result.
  return widen_fields((bits & 0x8000) != 0, (bits & 0x7fff) << 13, 0x1p112F);
}

std::vector<double> pattern_values(Element element, std::uint64_t position, int count) {
  std::vector<double> values(count);
  read_pattern(element, position, values.data(), count);
  return values;
}

std::vector<double> reference_row(const Shape& shape, const Positions& positions,
                                  const Sequence& sequence, std::int64_t index, int query_head) {
  const std::int64_t query_offset = (index * shape.query_heads + query_head) * shape.key_dim * 2;
  const std::vector<double> query =
      pattern_values(shape.query_element(), positions.queries + query_offset, shape.key_dim);
  const int first = shape.first_live_token(sequence.tokens);
  const std::int64_t head_row = std::int64_t{query_head / shape.group()} * shape.page_tokens;
  const int row_elements = shape.row_bytes() / element_bytes(shape.element);
  const int value_start = shape.latent ? 0 : shape.key_dim;

  // The pattern's magnitudes bound the scores, so float64 needs no running maximum.
  std::vector<double> row(row_elements);
  std::vector<double> output(shape.value_dim);
  double total = 0;
  for (int token = first; token < sequence.tokens; ++token) {
    const int page = token / shape.page_tokens - first / shape.page_tokens;
    const std::int64_t offset =
        positions.page_offset_bytes + (head_row + token % shape.page_tokens) * shape.row_bytes();
    read_pattern(shape.element, positions.pages[sequence.first_page + page] + offset, row.data(),
                 row_elements);
    double score = 0;
    for (int i = 0; i < shape.key_dim; ++i) score += query[i] * row[i];
    const double weight = std::exp(score * shape.score_scale());
    total += weight;
    for (int i = 0; i < shape.value_dim; ++i) output[i] += weight * row[value_start + i];
  }
  if (total > 0) {
    for (double& value : output) value *= shape.value_scale / total;
  }
  return output;
}

double row_error(const Shape& shape, std::span<const std::uint16_t> actual,
                 std::span<const double> expected) {
  double difference = 0;
  double norm = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const double error = decode_element(shape.query_element(), actual[i]) - expected[i];
    difference += error * error;
    norm += expected[i] * expected[i];
  }
  if (difference == 0) return 0;
  if (norm == 0 || !std::isfinite(difference)) return std::numeric_limits<double>::infinity();
  return std::sqrt(difference / norm);
}

}  // namespace kvplan::kernels
