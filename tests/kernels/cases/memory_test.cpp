#include <numeric>

#include "kernels/launch.h"
#include "kernels/pattern.h"
#include "support/catch.h"
#include "tests/kernels/cases/rig.h"

namespace kvplan::kernels {
namespace {

template <class Launch>
std::uint32_t checksum_of(Launch launch) {
  const auto checksum = rig::upload(std::vector<std::uint32_t>{0});
  launch(checksum.get());
  return rig::download<std::uint32_t>(checksum.get(), 1)[0];
}

}  // namespace

TEST_CASE("fill writes the pattern, and reading it back gives the same checksum") {
  const Element element = GENERATE(Element::kBf16, Element::kFp16, Element::kFp8);
  const std::int64_t bytes = GENERATE(0, 16, 4080, 4112, 600'016);
  const std::uint64_t position = (std::uint64_t{1} << 40) - 32;
  const auto data = rig::allocate_poisoned(bytes);
  const std::uint32_t written = checksum_of([&](std::uint32_t* checksum) {
    launch_fill(rig::card(), data.get(), bytes, element, position, checksum, nullptr);
  });

  std::vector<std::uint64_t> expected(bytes / 8);
  for (std::size_t i = 0; i < expected.size(); ++i)
    expected[i] = pattern_word(element, position + 8 * i);
  CHECK((rig::download<std::uint64_t>(data.get(), bytes / 8) == expected));
  const auto words = rig::download<std::uint32_t>(data.get(), bytes / 4);
  CHECK(written == std::accumulate(words.begin(), words.end(), 0U));
  CHECK(written == checksum_of([&](std::uint32_t* checksum) {
          launch_read(rig::card(), data.get(), bytes, checksum, nullptr);
        }));
}

TEST_CASE("a paged read covers its part of each page and nothing else") {
  constexpr int kPageWords = 3000;
  const std::uint32_t words_each = GENERATE(4, 1024, 2500);
  std::vector<std::shared_ptr<std::uint32_t>> pages;
  std::vector<std::uint64_t> addresses;
  for (const std::uint32_t word : {1, 10'000, 7}) {
    std::vector<std::uint32_t> words(kPageWords, 0xdead);
    std::fill_n(words.begin() + 8, words_each, word);
    pages.push_back(rig::upload(words));
    addresses.push_back(reinterpret_cast<std::uint64_t>(pages.back().get()));
  }
  const auto table = rig::upload(addresses);
  CHECK(checksum_of([&](std::uint32_t* checksum) {
          launch_read_pages(rig::card(), {table.get(), 32}, 2, std::int64_t{4} * words_each,
                            checksum, nullptr);
        }) == 10'001 * words_each);
}

TEST_CASE("a size that is not whole chunks is refused") {
  CHECK_THROWS_WITH(launch_read(rig::card(), nullptr, 24, nullptr, nullptr), mentions("16 bytes"));
}

}  // namespace kvplan::kernels
