// What only the emulator can show: any order of warps, any card's limits, and the traffic.
#include "emulator/emulator.h"
#include "kernels/variants.h"
#include "support/catch.h"
#include "tests/kernels/cards.h"
#include "tests/kernels/cases/batch.h"
#include "tests/kernels/cases/rig.h"

namespace kvplan::kernels {
namespace {

using emulator::WarpOrder;

void check_pipeline(const Case& problem, const Card& card, int workers, std::uint32_t seed) {
  INFO(describe(problem));
  CAPTURE(card.compute_capability, workers);
  const Batch batch(problem.shape, problem.lengths, seed);
  Tiling tiling = choose_tiling(problem.shape, card);
  tiling.workers = workers;
  std::vector<std::uint16_t> first;
  for (const WarpOrder order :
       {WarpOrder::kAscending, WarpOrder::kDescending, WarpOrder::kRandom}) {
    CAPTURE(order);
    emulator::settings = {order, seed, card.compute_capability >= 89};
    emulator::counters = {};
    const auto outputs = batch.run(tiling);
    emulator::settings = {};
    if (first.empty()) first = outputs;
    CHECK((outputs == first));
    CHECK(batch.worst_error(outputs) <= kRowTolerance);
    // Dead bytes are NaN and the result is right, so with this total each live one was copied once.
    CHECK(emulator::counters.copied_bytes ==
          live_bytes(problem.shape, batch.sequences()) * tiling.head_blocks);
    CHECK(emulator::counters.matrix_loads > 0);
    CHECK(emulator::counters.bank_conflicts == 0);
  }
}

void check_family(Family family) {
  std::mt19937 random(10 + static_cast<int>(family));
  for (const Card& card : {kA100, kRtx3090, kH100}) {
    for (const Element element : {Element::kBf16, Element::kFp16, Element::kFp8}) {
      const Case problem = random_case(family, element, random);
      const int workers = 1 + static_cast<int>(random() % 6);
      check_pipeline(problem, card, workers, random());
    }
  }
}

}  // namespace

TEST_CASE("MHA is right in any warp order and reads each byte once", "[mha]") {
  check_family(Family::kMha);
}
TEST_CASE("GQA is right in any warp order and reads each byte once", "[gqa]") {
  check_family(Family::kGqa);
}
TEST_CASE("MQA is right in any warp order and reads each byte once", "[mqa]") {
  check_family(Family::kMqa);
}
TEST_CASE("MLA is right in any warp order and reads each byte once", "[mla]") {
  check_family(Family::kMla);
}

TEST_CASE("every compiled form is free of races with several warps in a block") {
  for (const Variant& variant : kVariants) {
    for (const Element element : {Element::kBf16, Element::kFp8}) {
      const Shape shape{17, 1, variant.key_dim, variant.value_dim, variant.latent, element};
      check_pipeline({shape, {4 * variant.tile_tokens(element) + 1, 20}}, kRtx3090, 1, 3);
    }
  }
}

TEST_CASE("every depth of pipeline is right") {
  const Shape shape{20, 1, 128, 128};
  const Batch batch(shape, {3, 0, 150, 16});
  Tiling tiling = choose_tiling(shape, kH100);
  tiling.workers = 2;
  for (tiling.stages = 2; tiling.stages <= kMaxStages; ++tiling.stages) {
    tiling.shared_bytes = tiling.stages * kVariants[tiling.variant].tile_bytes(shape.element);
    CHECK(batch.worst_error(batch.run(tiling)) <= kRowTolerance);
  }
}

TEST_CASE("the read kernel loads each byte once") {
  constexpr int kBytes = 300'016;
  const auto data = rig::allocate_poisoned(kBytes);
  emulator::counters = {};
  launch_read(rig::card(), data.get(), kBytes, nullptr, nullptr);
  CHECK(emulator::counters.streamed_bytes == kBytes);
}

}  // namespace kvplan::kernels
