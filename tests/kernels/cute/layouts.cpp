// Holds the emulator's fragment layouts against CuTe's, so that it cannot share a mistake with the
// kernels. Built by tests/kernels/cross-check, which fetches CuTe.
#include <cstdio>
#include <cute/atom/copy_traits_sm75.hpp>
#include <cute/atom/mma_traits_sm80.hpp>

#include "tests/emulator/fragments.h"

namespace {

using kvplan::emulator::Place;

// `ours` gives the offset at which CuTe's (lane, value) layout should arrive.
template <class Layout, class Ours>
int mismatches(const char* name, int values, int stride, Ours ours) {
  int wrong = cute::size(Layout{}) == 32 * values * stride ? 0 : 1;
  for (int lane = 0; lane < 32; ++lane) {
    for (int value = 0; value < values; ++value) {
      wrong += Layout{}(lane, value * stride) == ours(lane, value) ? 0 : 1;
    }
  }
  std::printf("%-22s %s\n", name, wrong == 0 ? "agrees with CuTe" : "DIFFERS from CuTe");
  return wrong;
}

// CuTe numbers A as (m, k), B as (n, k) and C as (m, n), the first running fastest.
template <class Operation>
int mma_mismatches(const char* a, const char* b, const char* c) {
  using Traits = cute::MMA_Traits<Operation>;
  using namespace kvplan::emulator;
  const auto by_column = [](Place place) { return place.row + 16 * place.column; };
  const auto by_row = [](Place place) { return place.column + 8 * place.row; };
  return mismatches<typename Traits::ALayout>(
             a, 8, 1, [&](int l, int v) { return by_column(place_in_a(l, v)); }) +
         mismatches<typename Traits::BLayout>(
             b, 4, 1, [&](int l, int v) { return by_row(place_in_b(l, v)); }) +
         mismatches<typename Traits::CLayout>(
             c, 4, 1, [&](int l, int v) { return by_column(place_in_c(l, v)); });
}

// Copy layouts count bits: the bit that a lane receives is the one that our row's lane supplies.
template <class Operation>
int ldmatrix_mismatches(const char* name, bool transposed) {
  using Traits = cute::Copy_Traits<Operation>;
  return mismatches<typename Traits::DstLayout>(name, 8, 16, [&](int lane, int value) {
    const Place place = kvplan::emulator::place_in_rows(lane, value, transposed);
    return typename Traits::SrcLayout{}(place.row, place.column * 16);
  });
}

}  // namespace

int main() {
  const int wrong =
      mma_mismatches<cute::SM80_16x8x16_F32BF16BF16F32_TN>("mma bf16 a", "mma bf16 b",
                                                           "mma bf16 c") +
      mma_mismatches<cute::SM80_16x8x16_F32F16F16F32_TN>("mma fp16 a", "mma fp16 b", "mma fp16 c") +
      ldmatrix_mismatches<cute::SM75_U32x4_LDSM_N>("ldmatrix", false) +
      ldmatrix_mismatches<cute::SM75_U16x8_LDSM_T>("ldmatrix transposed", true);
  return wrong == 0 ? 0 : 1;
}
