// Cases that only a card can run. The rest come from tests/kernels/cases.
#include "support/catch.h"
#include "tests/kernels/cases/batch.h"
#include "tests/kernels/cases/rig.h"

namespace kvplan::kernels {

TEST_CASE("there is a card that can run the kernels", "[card]") {
  CHECK(why_unsupported({32, 8, 128, 128}, rig::card()).value_or("").empty());
}

// A race between real warps may show only with every multiprocessor loaded, and only now and then.
TEST_CASE("a full card gives the same right answer every time", "[huge]") {
  const std::vector<int> lengths{9000, 0, 300, 17, 4097};
  for (Shape shape : {Shape{16, 8, 128, 128}, Shape{8, 8, 64, 64, false, Element::kFp8},
                      Shape{24, 1, 576, 512, true}, Shape{71, 1, 64, 64, false, Element::kFp16}}) {
    shape.page_tokens = 64;
    INFO(describe({shape, lengths}));
    const Batch batch(shape, lengths);
    const Tiling tiling = choose_tiling(shape, rig::card());
    const auto outputs = batch.run(tiling);
    CHECK(batch.worst_error(outputs) <= kRowTolerance);
    for (int i = 0; i < 50; ++i) REQUIRE((batch.run(tiling) == outputs));
  }
}

}  // namespace kvplan::kernels
