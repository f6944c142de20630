// Attention in float64 over pattern-filled buffers: the specification that the kernels are held to.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/problem.h"

namespace kvplan::kernels {

// The limit on row_error. Rounding the probabilities and the output to bf16 accounts for half.
constexpr double kRowTolerance = 5e-3;

// Where in the pattern a problem's buffers were filled from.
struct Positions {
  std::span<const std::uint64_t> pages;  // One for each entry of the page table.
  std::int64_t page_offset_bytes = 0;
  std::uint64_t queries = 0;
};

double decode_element(Element element, std::uint32_t bits);

// `count` elements of the pattern from `position`, a multiple of 8.
std::vector<double> pattern_values(Element element, std::uint64_t position, int count);

// The output of one query head of sequence number `index`. Its cost grows with the live tokens.
std::vector<double> reference_row(const Shape& shape, const Positions& positions,
                                  const Sequence& sequence, std::int64_t index, int query_head);

// |actual - expected| / |expected| over one output row; infinity, never NaN, for a non-finite one.
double row_error(const Shape& shape, std::span<const std::uint16_t> actual,
                 std::span<const double> expected);

}  // namespace kvplan::kernels
