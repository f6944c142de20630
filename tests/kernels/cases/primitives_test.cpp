#include <algorithm>
#include <cmath>

#include "emulator/fragments.h"
#include "kernels/pattern.h"
#include "kernels/reference.h"
#include "support/catch.h"
#include "tests/kernels/cases/probe.h"
#include "tests/kernels/cases/rig.h"

namespace kvplan::kernels {
namespace {

constexpr int kLanes = 32;

std::vector<ProbeOutput> probe(const std::vector<ProbeInput>& inputs,
                               Element element = Element::kBf16) {
  const auto uploaded = rig::upload(inputs);
  const auto outputs = rig::upload(std::vector<ProbeOutput>(kLanes));
  launch_probe(element, uploaded.get(), outputs.get());
  return rig::download<ProbeOutput>(outputs.get(), kLanes);
}

std::uint16_t pattern_bits(Element element, int matrix, emulator::Place place) {
  return pattern_word(element, std::uint64_t{8} * (matrix * 256 + place.row * 16 + place.column));
}

}  // namespace

TEST_CASE("copies and ldmatrix deliver each element to its lane", "[primitives]") {
  std::vector<ProbeInput> inputs(kLanes);
  for (int lane = 0; lane < kLanes; ++lane) {
    for (int i = 0; i < 8; ++i) inputs[lane].row[i] = 8 * lane + i;
    inputs[lane].c = {static_cast<float>(lane), 1, 2, 3};
  }
  const auto outputs = probe(inputs);
  for (int lane = 0; lane < kLanes; ++lane) {
    CAPTURE(lane);
    for (int value = 0; value < 8; ++value) {
      const auto plain = emulator::place_in_rows(lane, value, false);
      const auto transposed = emulator::place_in_rows(lane, value, true);
      CHECK(outputs[lane].matrices[value] == 8 * plain.row + plain.column);
      CHECK(outputs[lane].transposed[value] == 8 * transposed.row + transposed.column);
    }
    CHECK(outputs[lane].streamed == inputs[lane].row);
    CHECK(outputs[lane].zero_filled == std::array<float, 4>{});
    CHECK(outputs[lane].neighbour_c == inputs[lane ^ 1].c);
  }
}

TEST_CASE("the matrix instruction multiplies and adds", "[primitives]") {
  const Element element = GENERATE(Element::kBf16, Element::kFp16);
  std::vector<ProbeInput> inputs(kLanes);
  for (int lane = 0; lane < kLanes; ++lane) {
    for (int i = 0; i < 8; ++i)
      inputs[lane].a[i] = pattern_bits(element, 0, emulator::place_in_a(lane, i));
    for (int i = 0; i < 4; ++i) {
      inputs[lane].b[i] = pattern_bits(element, 1, emulator::place_in_b(lane, i));
      inputs[lane].c[i] = static_cast<float>(i);
    }
  }
  const auto outputs = probe(inputs, element);
  for (int lane = 0; lane < kLanes; ++lane) {
    for (int i = 0; i < 4; ++i) {
      const auto [row, column] = emulator::place_in_c(lane, i);
      double expected = i;
      for (int k = 0; k < 16; ++k) {
        expected += decode_element(element, pattern_bits(element, 0, {row, k})) *
                    decode_element(element, pattern_bits(element, 1, {k, column}));
      }
      CHECK(std::abs(outputs[lane].product[i] - expected) <= 1e-4);
    }
  }
}

TEST_CASE("every finite fp8 code widens exactly, by conversion and by shifting", "[primitives]") {
  const int first = GENERATE(0, 128);
  const int rotation = GENERATE(0, 1, 2, 3);
  const auto code = [&](int lane, int byte) -> std::uint32_t {
    return first + std::min(4 * lane + (byte + rotation) % 4, 126);
  };
  std::vector<ProbeInput> inputs(kLanes);
  for (int lane = 0; lane < kLanes; ++lane) {
    for (int byte = 0; byte < 4; ++byte) inputs[lane].bytes |= code(lane, byte) << 8 * byte;
  }
  const auto outputs = probe(inputs);
  for (int lane = 0; lane < kLanes; ++lane) {
    for (int byte = 0; byte < 4; ++byte) {
      const ProbeOutput& output = outputs[lane];
      const double expected = decode_element(Element::kFp8, code(lane, byte));
      CHECK(decode_element(Element::kFp16, output.widened[byte]) * output.divisor == expected);
      CHECK(decode_element(Element::kFp16, output.shifted[byte]) * 256 == expected);
    }
  }
}

TEST_CASE("pairs round to nearest even, the first into the low half", "[primitives]") {
  using Bits = std::array<std::uint16_t, 2>;
  std::vector<ProbeInput> inputs(kLanes);
  inputs[0].floats = {1, -2};
  inputs[1].floats = {1 + 0x1p-8F, 1 + 0x3p-8F};    // Ties in bf16.
  inputs[2].floats = {1 + 0x1p-11F, 1 + 0x3p-11F};  // Ties in fp16.
  inputs[3].floats = {0x1p-24F, 1e5F};              // fp16's least, and past its greatest.
  const auto bf16 = probe(inputs, Element::kBf16);
  CHECK(bf16[0].rounded == Bits{0x3f80, 0xc000});
  CHECK(bf16[1].rounded == Bits{0x3f80, 0x3f82});
  CHECK(bf16[4].rounded == Bits{0, 0});
  const auto fp16 = probe(inputs, Element::kFp16);
  CHECK(fp16[0].rounded == Bits{0x3c00, 0xc000});
  CHECK(fp16[2].rounded == Bits{0x3c00, 0x3c02});
  CHECK(fp16[3].rounded == Bits{0x0001, 0x7c00});
}

TEST_CASE("one lane's vote reaches every lane", "[primitives]") {
  std::vector<ProbeInput> inputs(kLanes);
  const std::uint32_t vote = GENERATE(0, 1);
  inputs[21].bytes = vote;
  for (const ProbeOutput& output : probe(inputs)) CHECK(output.any_bytes == vote);
}

TEST_CASE("shuffles, the byte swap, exp2 and log2 give their values", "[primitives]") {
  std::vector<ProbeInput> inputs(kLanes);
  for (int lane = 0; lane < kLanes; ++lane) {
    inputs[lane].floats = {-0.7F * static_cast<float>(lane), 3.5F * static_cast<float>(lane + 1)};
    inputs[lane].bytes = 0x44332211;
  }
  const auto outputs = probe(inputs);
  for (std::uint64_t lane = 0; lane < kLanes; ++lane) {
    CHECK(outputs[lane].shuffled == ((31 - lane) << 40) + 31 - lane);
    CHECK(outputs[lane].shuffled_xor == inputs[lane ^ 2].floats[0]);
    CHECK(outputs[lane].swapped == 0x44223311);
    CHECK(outputs[lane].exp2 == Approx(std::exp2(inputs[lane].floats[0])).epsilon(1e-5));
    CHECK(outputs[lane].log2 == Approx(std::log2(inputs[lane].floats[1])).epsilon(1e-5));
  }
}

}  // namespace kvplan::kernels
