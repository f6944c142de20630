// Which element of a matrix each lane holds. `value` counts a lane's elements in register order.
// tests/kernels/cute holds these against CuTe's tables, and the primitive tests against a card.
#pragma once

namespace kvplan::emulator {

struct Place {
  int row;
  int column;
};

// mma.m16n8k16: a is 16 x 16 with eight values a lane; b and c are 16 x 8 with four.
constexpr Place place_in_a(int lane, int value) {
  return {lane / 4 + value / 2 % 2 * 8, lane % 4 * 2 + value % 2 + value / 4 * 8};
}
constexpr Place place_in_b(int lane, int value) {
  return {lane % 4 * 2 + value % 2 + value / 2 * 8, lane / 4};
}
constexpr Place place_in_c(int lane, int value) {
  return {lane / 4 + value / 2 * 8, lane % 4 * 2 + value % 2};
}

// ldmatrix.x4, eight values a lane: the row is the lane that gave the address.
constexpr Place place_in_rows(int lane, int value, bool transposed) {
  const int along = lane % 4 * 2 + value % 2;
  const int first_row = value / 2 * 8;
  return transposed ? Place{first_row + along, lane / 4} : Place{first_row + lane / 4, along};
}

}  // namespace kvplan::emulator
