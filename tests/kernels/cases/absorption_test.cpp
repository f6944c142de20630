// MLA as the model defines it: each head expands the latent into its own K and V. The kernel never
// does, because q . (W c) = (W^T q) . c, and a weighted sum of W c is W times that of c.
#include <cmath>
#include <numeric>

#include "support/catch.h"
#include "tests/kernels/cases/batch.h"
#include "tests/kernels/cases/rig.h"

namespace kvplan::kernels {
namespace {

using Vector = std::vector<double>;
using Matrix = std::vector<Vector>;

constexpr int kLatentDim = 512;
constexpr int kRopeDim = 64;
constexpr int kExpandedDim = 128;

// Over the length of `a`, which may be the shorter.
double dot(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

Vector times(const Matrix& matrix, const Vector& vector) {
  Vector result;
  for (const Vector& row : matrix) result.push_back(dot(row, vector));
  return result;
}

Vector with_rope(Vector head, const Vector& row) {
  head.insert(head.end(), row.end() - kRopeDim, row.end());
  return head;
}

Matrix random_projection(std::mt19937& random) {
  std::normal_distribution<double> normal(0, 1 / std::sqrt(kLatentDim));
  Matrix matrix(kExpandedDim, Vector(kLatentDim));
  for (Vector& row : matrix) {
    for (double& value : row) value = normal(random);
  }
  return matrix;
}

// Adjusts the projection so that W^T q is exactly `absorbed`, which is what the kernel is given.
void make_absorb(Matrix& projection, const Vector& query, const Vector& absorbed) {
  const double norm = dot(query, query);
  for (int column = 0; column < kLatentDim; ++column) {
    double missing = absorbed[column];
    for (int i = 0; i < kExpandedDim; ++i) missing -= query[i] * projection[i][column];
    for (int i = 0; i < kExpandedDim; ++i) projection[i][column] += missing * query[i] / norm;
  }
}

Vector expanded_attention(const Vector& query, const Matrix& rows, const Matrix& to_key,
                          const Matrix& to_value) {
  Vector output(kExpandedDim);
  double total = 0;
  for (const Vector& row : rows) {
    const Vector key = with_rope(times(to_key, row), row);
    const Vector value = times(to_value, row);
    const double weight = std::exp(dot(query, key) / std::sqrt(kExpandedDim + kRopeDim));
    total += weight;
    for (int i = 0; i < kExpandedDim; ++i) output[i] += weight * value[i];
  }
  for (double& value : output) value /= total;
  return output;
}

}  // namespace

TEST_CASE("absorbed MLA equals attention over the decompressed K and V") {
  constexpr int kTokens = 37;
  Shape shape{8, 1, kLatentDim + kRopeDim, kLatentDim, true};
  shape.key_scale =
      std::sqrt(576.0F / 192);  // The model divides by the root of 128 + 64, not of 576.
  const Batch batch(shape, {kTokens});
  const auto outputs = batch.run(choose_tiling(shape, rig::card()));

  const Positions positions = batch.positions();
  constexpr std::uint64_t kRowBytes = 1152;
  Matrix rows;
  for (int token = 0; token < kTokens; ++token) {
    const std::uint64_t page = positions.pages[token / 16] + positions.page_offset_bytes;
    rows.push_back(pattern_values(shape.element, page + token % 16 * kRowBytes, shape.key_dim));
  }

  std::mt19937 random(2);
  for (const int head : {0, 3, 7}) {
    const Vector absorbed =
        pattern_values(shape.element, positions.queries + head * kRowBytes, shape.key_dim);
    const Vector query = pattern_values(shape.element, head * kRowBytes, kExpandedDim);
    Matrix to_key = random_projection(random);
    const Matrix to_value = random_projection(random);
    make_absorb(to_key, query, absorbed);
    const Vector expected = expanded_attention(with_rope(query, absorbed), rows, to_key, to_value);

    Vector latent_output(kLatentDim);
    for (int i = 0; i < kLatentDim; ++i)
      latent_output[i] = decode_element(shape.element, outputs[head * kLatentDim + i]);
    Vector difference = times(to_value, latent_output);
    for (int i = 0; i < kExpandedDim; ++i) difference[i] -= expected[i];
    CHECK(std::sqrt(dot(difference, difference) / dot(expected, expected)) <= kRowTolerance);
  }
}

}  // namespace kvplan::kernels
