#include "kernels/reference.h"

#include <cmath>

#include "support/catch.h"

namespace kvplan::kernels {

TEST_CASE("elements decode to the values that their formats define") {
  CHECK(decode_element(Element::kBf16, 0xc049) == -3.140625);
  CHECK(decode_element(Element::kFp16, 0x7bff) == 65504);
  CHECK(decode_element(Element::kFp16, 0x0001) == 0x1p-24);
  CHECK(decode_element(Element::kFp8, 0xfe) == -448);
  CHECK(decode_element(Element::kFp8, 0x01) == 0x1p-9);
  CHECK(std::isnan(decode_element(Element::kFp8, 0xff)));
}

TEST_CASE("the pattern is finite, never zero, and centred") {
  for (const Element element : {Element::kBf16, Element::kFp16, Element::kFp8}) {
    double sum = 0;
    int outside = 0;
    for (const double value : pattern_values(element, 0, 10'000)) {
      sum += value;
      outside += std::abs(value) >= 0.125 && std::abs(value) < 2 ? 0 : 1;
    }
    CHECK(outside == 0);
    CHECK(std::abs(sum) < 400);  // 4.5 standard deviations.
  }
}

TEST_CASE("windows count the query's own token") {
  Shape shape{4, 2, 64, 32};
  shape.window_tokens = 128;
  CHECK(shape.first_live_token(128) == 0);
  CHECK(shape.first_live_token(129) == 1);
  CHECK(shape.live_pages(129) == 9);
  CHECK(live_bytes(shape, std::vector<Sequence>{{1000}, {5}, {0}}) == 51'072);  // 133 x 2 x 96 x 2
  shape.chunked = true;
  CHECK(shape.first_live_token(256) == 128);
  CHECK(shape.first_live_token(257) == 256);
  CHECK(shape.live_pages(257) == 1);
}

TEST_CASE("the reference over one token is that token's V") {
  const Shape shape{4, 2, 64, 32};
  const std::vector<std::uint64_t> pages{0, 1 << 20};
  // The second KV head starts 16 rows of 192 bytes in, and V after 128 bytes of K.
  const auto expected = pattern_values(shape.element, (1 << 20) + 16 * 192 + 128, 32);
  const auto actual = reference_row(shape, {pages}, {1, 1}, 0, 2);
  for (int i = 0; i < 32; ++i) CHECK(actual[i] == Approx(expected[i]));
}

TEST_CASE("a row's error is relative, and NaN never passes") {
  const Shape shape{1, 1, 2, 2};
  const auto error = [&](std::vector<std::uint16_t> actual, std::vector<double> expected) {
    return row_error(shape, actual, expected);
  };
  CHECK(error({0x4040, 0x40a0}, {3, 4}) == Approx(0.2));  // (3, 5)
  CHECK(error({0, 0}, {0, 0}) == 0);
  CHECK(std::isinf(error({0x4040, 0xffff}, {3, 4})));
  CHECK(std::isinf(error({0x4040, 0}, {0, 0})));
}

}  // namespace kvplan::kernels
