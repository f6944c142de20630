#include <algorithm>

#include "kernels/variants.h"
#include "support/catch.h"
#include "tests/kernels/cases/batch.h"
#include "tests/kernels/cases/rig.h"

namespace kvplan::kernels {
namespace {

constexpr std::array kElements{Element::kBf16, Element::kFp16, Element::kFp8};

// As the card would tile it, and again on so few workers that each carries its pipeline through
// many segments.
void check_case(const Case& problem) {
  INFO(describe(problem));
  const Batch batch(problem.shape, problem.lengths);
  Tiling tiling = choose_tiling(problem.shape, rig::card());
  for (const int workers : {tiling.workers, 3, 1}) {
    CAPTURE(workers);
    tiling.workers = workers;
    CHECK(batch.worst_error(batch.run(tiling)) <= kRowTolerance);
  }
}

Shape heads(int query_heads, int kv_heads, int key_dim, int value_dim,
            Element element = Element::kBf16) {
  return {query_heads, kv_heads, key_dim, value_dim, false, element};
}

Shape latent_heads(int query_heads, Element element = Element::kBf16) {
  return {query_heads, 1, 576, 512, true, element};
}

}  // namespace

TEST_CASE("every compiled form matches float64 at its full width") {
  for (const Variant& variant : kVariants) {
    for (const Element element : kElements) {
      check_case(
          {{12, 1, variant.key_dim, variant.value_dim, variant.latent, element}, {5, 0, 170}});
    }
  }
}

TEST_CASE("the head layouts of real models match float64") {
  check_case({heads(32, 8, 128, 128), {40, 17}});
  check_case({heads(71, 1, 64, 64), {300, 1}});
  check_case({heads(3, 3, 80, 80), {90, 33}});
  check_case({heads(3, 3, 96, 96, Element::kFp8), {90, 33}});
  check_case({heads(2, 2, 120, 120, Element::kFp16), {70}});
  check_case({heads(16, 2, 192, 128), {75, 2}});
  check_case({heads(130, 1, 64, 64), {70}});
}

TEST_CASE("MLA matches float64 from 8 to 128 heads") {
  for (const int query_heads : {8, 20, 64, 128}) check_case({latent_heads(query_heads), {50, 3}});
  check_case({latent_heads(72, Element::kFp8), {33}});
  check_case({{40, 1, 288, 256, true}, {45}});
}

TEST_CASE("every length around a tile's edge is right") {
  const std::vector<int> lengths{0,  1,  2, 7, 8,  9,  15, 16, 17, 31,
                                 32, 33, 0, 0, 47, 48, 49, 64, 65, 0};
  check_case({heads(2, 1, 128, 128), lengths});
  check_case({heads(2, 1, 64, 64, Element::kFp8), lengths});
}

TEST_CASE("windows start at the right token for any page size") {
  for (const int page_tokens : {1, 16, 528}) {
    for (const bool chunked : {false, true}) {
      Shape shape = heads(8, 1, 64, 64);
      shape.page_tokens = page_tokens;
      shape.window_tokens = 40;
      shape.chunked = chunked;
      check_case({shape, {1, 39, 40, 41, 80, 81, 550, 1057}});
    }
  }
}

TEST_CASE("a sequence of more pages than one look-up fetches is right") {
  for (const int page_tokens : {1, 3, 16, 17}) {
    for (const int width : {64, 128}) {  // Tiles of 32 and 16 tokens.
      Shape shape = heads(1, 1, width, 16);
      shape.page_tokens = page_tokens;
      shape.window_tokens = 66 * page_tokens + 1;
      check_case({shape, {32 * page_tokens, 32 * page_tokens + 1, 70 * page_tokens + 3}});
    }
  }
}

TEST_CASE("a batch with nothing to attend to gives zeros") {
  const Shape shape = heads(4, 2, 128, 128);
  const Tiling tiling = choose_tiling(shape, rig::card());
  CHECK(Batch(shape, {0, 0}).run(tiling) == std::vector<std::uint16_t>(1024));
  CHECK(Batch(shape, {}).run(tiling).empty());
}

TEST_CASE("one sequence split many ways merges to the same bits every time") {
  for (const int workers : {2, 5, 20, 300}) {
    const Shape shape = heads(2, 1, 80, 80);
    Tiling tiling = choose_tiling(shape, rig::card());
    tiling.workers = workers;
    const Batch batch(shape, {std::max(workers * 16 - 3, 200)});
    CAPTURE(workers);
    REQUIRE(plan_work(shape, tiling, batch.sequences()).most_partials == workers);
    const auto outputs = batch.run(tiling);
    CHECK(batch.worst_error(outputs) <= kRowTolerance);
    if (workers < 100) CHECK(batch.run(tiling) == outputs);
  }
}

TEST_CASE("scores far beyond the range of exp2 in float32 are right") {
  Shape shape = heads(16, 1, 64, 64, Element::kFp8);
  shape.key_scale = 80;
  check_case({shape, {700, 20}});
}

TEST_CASE("a score somewhat above the running maximum is right, whether or not it raises it") {
  Shape shape = heads(16, 1, 128, 128, GENERATE(Element::kBf16, Element::kFp16));
  shape.key_scale = GENERATE(3.0F, 12.0F);
  check_case({shape, {200, 40}});
}

TEST_CASE("rows more than 2^32 elements into a page are reached", "[huge]") {
  Shape shape = heads(2, 2, 64, 64, Element::kFp8);
  shape.page_tokens = 17 << 20;
  shape.window_tokens = 50;
  REQUIRE(shape.page_bytes() - 1'000'000 > std::int64_t{1} << 32);
  check_case({shape, {shape.page_tokens - 5}});
}

TEST_CASE("random shapes of every family match float64") {
  std::mt19937 random(1);
  for (const Family family : {Family::kMha, Family::kGqa, Family::kMqa, Family::kMla}) {
    for (const Element element : kElements) {
      for (int i = 0; i < 2; ++i) check_case(random_case(family, element, random));
    }
  }
}

}  // namespace kvplan::kernels
