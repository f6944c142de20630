// Times one shape, or the read ceiling, and prints one JSON object. benchmark.py drives it.
#include <algorithm>
#include <cstdio>
#include <map>
#include <random>
#include <stdexcept>
#include <string>

#include "kernels/reference.h"
#include "tests/gpu/timing.h"
#include "tests/kernels/cases/rig.h"

namespace kvplan::kernels {
namespace {

constexpr const char* kUsage =
    "usage: gpu_benchmark ceiling\n"
    "       gpu_benchmark COPIES LAUNCHES bf16|fp16|fp8 HEADS KV_HEADS KEY VALUE LATENT PAGE "
    "WINDOW LENGTH...";

void print_ceiling() {
  constexpr std::int64_t kBytes = std::int64_t{2} << 30;
  constexpr int kLaunches = 4;
  const Card card = rig::card();
  const auto data = rig::allocate(kBytes);
  const auto checksum = rig::upload(std::vector<std::uint32_t>{0});
  rig::fill(data.get(), kBytes, Element::kBf16, 0);
  const auto times = rig::replay_times_us([&](Stream stream) {
    for (int i = 0; i < kLaunches; ++i)
      launch_read(card, data.get(), kBytes, checksum.get(), stream);
  });
  std::printf("{\"gb_s\": %.1f}\n", 1e-3 * kBytes * kLaunches / times[times.size() / 2]);
}

double sampled_error(const Shape& shape, const Positions& positions,
                     const std::vector<Sequence>& sequences,
                     const std::vector<std::uint16_t>& outputs) {
  std::mt19937 random(0);
  double worst = 0;
  for (int sample = 0; sample < 4; ++sample) {
    const std::size_t row = random() % (sequences.size() * shape.query_heads);
    const auto index = static_cast<std::int64_t>(row / shape.query_heads);
    const auto expected = reference_row(shape, positions, sequences[index], index,
                                        static_cast<int>(row % shape.query_heads));
    worst = std::max(worst,
                     row_error(shape, std::span(outputs).subspan(row * shape.value_dim), expected));
  }
  return worst;
}

// The launches go round `copies` caches, as a model's layers would, so that none stays in L2.
void print_attention(const Shape& shape, const std::vector<int>& lengths, int copies,
                     int launches) {
  const Tiling tiling = choose_tiling(shape, rig::card());
  std::vector<Sequence> sequences;
  std::int64_t pages = 0;
  for (const int tokens : lengths) {
    sequences.push_back({tokens, pages});
    pages += shape.live_pages(tokens);
  }
  const std::int64_t cache_bytes = pages * shape.page_bytes();
  const auto cache = rig::allocate(cache_bytes * copies);
  rig::fill(cache.get(), cache_bytes * copies, shape.element, 0);
  std::vector<std::uint64_t> positions(pages);
  for (std::int64_t page = 0; page < pages; ++page) positions[page] = page * shape.page_bytes();
  std::ranges::shuffle(positions, std::mt19937(0));
  std::vector<std::uint64_t> addresses = positions;
  for (std::uint64_t& address : addresses) address += reinterpret_cast<std::uint64_t>(cache.get());

  const WorkPlan plan = plan_work(shape, tiling, sequences);
  const std::int64_t query_bytes = shape.query_bytes(std::ssize(lengths));
  const std::int64_t output_bytes = shape.output_bytes(std::ssize(lengths));
  const std::uint64_t query_position = cache_bytes * copies;
  const auto page_table = rig::upload(addresses);
  const auto tables = rig::upload(plan.tables());
  const auto queries = rig::allocate(query_bytes);
  const auto outputs = rig::allocate_poisoned(output_bytes);
  const auto workspace = rig::allocate(plan.workspace_bytes());
  rig::fill(queries.get(), query_bytes, shape.query_element(), query_position);

  AttentionBuffers buffers{
      {page_table.get()}, tables.get(), queries.get(), outputs.get(), workspace.get()};
  const auto times = rig::replay_times_us([&](Stream stream) {
    for (int i = 0; i < launches; ++i) {
      buffers.pages.offset_bytes = i % copies * cache_bytes;
      launch_attention(plan, buffers, stream);
    }
  });
  const double error =
      sampled_error(shape, {positions, buffers.pages.offset_bytes, query_position}, sequences,
                    rig::download<std::uint16_t>(outputs.get(), output_bytes / 2));
  if (error > kRowTolerance)
    throw std::runtime_error("wrong result: row error " + std::to_string(error));
  const double median = times[times.size() / 2];
  std::printf("{\"us\": %.3f, \"spread\": %.4f, \"live_bytes\": %lld, \"error\": %.2e}\n",
              median / launches, (times.back() - times.front()) / median,
              static_cast<long long>(live_bytes(shape, sequences)), error);
}

void run_benchmark(const std::vector<std::string>& words) {
  if (words == std::vector<std::string>{"ceiling"}) {
    print_ceiling();
    return;
  }
  const std::map<std::string, Element> elements{
      {"bf16", Element::kBf16}, {"fp16", Element::kFp16}, {"fp8", Element::kFp8}};
  constexpr std::size_t kFirstLength = 10;
  if (words.size() <= kFirstLength || !elements.contains(words[2]))
    throw std::invalid_argument(kUsage);
  const auto number = [&](std::size_t i) { return std::stoi(words[i]); };
  if (number(0) < 1 || number(1) < 1) throw std::invalid_argument(kUsage);
  std::vector<int> lengths;
  for (std::size_t i = kFirstLength; i < words.size(); ++i) lengths.push_back(number(i));
  print_attention({number(3), number(4), number(5), number(6), number(7) != 0,
                   elements.at(words[2]), number(8), number(9)},
                  lengths, number(0), number(1));
}

}  // namespace
}  // namespace kvplan::kernels

int main(int argc, char** argv) {
  try {
    kvplan::kernels::run_benchmark({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
