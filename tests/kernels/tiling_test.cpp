#include "kernels/tiling.h"

#include "kernels/variants.h"
#include "support/catch.h"
#include "tests/kernels/cards.h"

namespace kvplan::kernels {
namespace {

void check_fits(const Shape& shape, const Card& card) {
  CAPTURE(card.compute_capability, shape.query_heads, shape.key_dim, shape.element);
  const Tiling tiling = choose_tiling(shape, card);
  const int blocks_per_sm = ceil_div(tiling.workers * tiling.head_blocks, card.multiprocessors);
  CHECK(tiling.stages >= 2);
  CHECK(tiling.shared_bytes <= card.shared_bytes_per_block);
  CHECK(blocks_per_sm * (tiling.shared_bytes + 1024) <= card.shared_bytes_per_sm);
  const int registers = std::array{128, 168, 256, 256, 256}.at(tiling.variant);
  CHECK(blocks_per_sm * tiling.threads * registers <= 64 << 10);
  CHECK(tiling.head_blocks * tiling.head_warps * 16 >= shape.group());
}

}  // namespace

TEST_CASE("every shape's grid is one wave on every card") {
  for (const Card& card : {kA100, kRtx3090, kH100}) {
    for (const Variant& variant : kVariants) {
      for (const Element element : {Element::kBf16, Element::kFp8}) {
        for (const int group : {1, 16, 17, 48, 64, 71, 128, 200}) {
          check_fits({group, 1, variant.key_dim, variant.value_dim, variant.latent, element}, card);
        }
      }
    }
  }
}

TEST_CASE("common shapes keep at least 64 KiB in flight on each multiprocessor of an H100") {
  for (const Shape& shape :
       {Shape{32, 8, 128, 128}, Shape{64, 8, 64, 64}, Shape{16, 8, 256, 256},
        Shape{32, 8, 128, 128, false, Element::kFp8}, Shape{16, 1, 576, 512, true}}) {
    const Tiling tiling = choose_tiling(shape, kH100);
    CHECK(tiling.head_blocks == 1);
    CHECK(tiling.workers / 132 * (tiling.stages - 1) * tiling.tile_tokens * shape.row_bytes() >=
          64 << 10);
  }
}

TEST_CASE("what cannot run is refused with its reason") {
  const auto reason = [](const Shape& shape, const Card& card) {
    return why_unsupported(shape, card).value_or("");
  };
  CHECK_THAT(reason({32, 8, 128, 128}, kT4), mentions("8.0 or later, and this card has 7.5"));
  CHECK_THAT(reason({32, 5, 128, 128}, kH100), mentions("32 query heads"));
  CHECK_THAT(reason({32, 0, 128, 128}, kH100), mentions("do not describe attention"));
  CHECK_THAT(reason({8, 1, 256, 512, true}, kH100), mentions("do not describe attention"));
  CHECK_THAT(reason({8, 8, 1024, 1024}, kH100), mentions("wider than any"));
  CHECK_THAT(reason({8, 8, 100, 100}, kH100), mentions("multiples of 8"));
  CHECK_THAT(reason({8, 8, 72, 72, false, Element::kFp8}, kH100), mentions("multiples of 16"));
  CHECK_THAT(reason({8, 8, 512, 512}, {80, 8, 48 << 10, 64 << 10}), mentions("shared memory"));
  CHECK_THROWS_AS(choose_tiling({32, 8, 128, 128}, kT4), std::invalid_argument);
}

}  // namespace kvplan::kernels
