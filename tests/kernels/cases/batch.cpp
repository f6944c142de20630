#include "tests/kernels/cases/batch.h"

#include <algorithm>
#include <sstream>

#include "tests/kernels/cases/rig.h"

namespace kvplan::kernels {

Batch::Batch(const Shape& shape, const std::vector<int>& lengths, std::uint32_t seed)
    : shape_(shape) {
  std::int64_t page_count = 0;
  for (const int tokens : lengths) {
    sequences_.push_back({tokens, page_count});
    page_count += shape.live_pages(tokens);
  }

  constexpr int kSlabs = 3;
  const std::int64_t stride = kLayerOffset + shape.page_bytes();
  std::vector<std::byte*> pages;
  for (int slab = 0; slab < kSlabs; ++slab) {
    const std::int64_t count = (page_count + slab) / kSlabs;
    const bool huge = stride > std::int64_t{1} << 30;
    slabs_.push_back(huge ? rig::allocate(count * stride) : rig::allocate_poisoned(count * stride));
    for (std::int64_t i = 0; i < count; ++i) pages.push_back(slabs_.back().get() + i * stride);
  }
  std::ranges::shuffle(pages, std::mt19937(seed));

  std::vector<std::uint64_t> addresses;
  for (std::byte* page : pages) {
    positions_.push_back((addresses.size() + seed) * stride);
    addresses.push_back(reinterpret_cast<std::uint64_t>(page));
  }
  page_table_ = rig::upload(addresses);
  for (const Sequence& sequence : sequences_) fill_live_rows(sequence, pages);

  const std::int64_t query_bytes = shape.query_bytes(std::ssize(lengths));
  queries_ = rig::allocate(query_bytes);
  rig::fill(queries_.get(), query_bytes, shape.query_element(), kQueryPosition);
}

void Batch::fill_live_rows(const Sequence& sequence, const std::vector<std::byte*>& pages) const {
  std::int64_t page = sequence.first_page;
  for (int token = shape_.first_live_token(sequence.tokens); token < sequence.tokens; ++page) {
    const int row = token % shape_.page_tokens;
    const int rows = std::min(shape_.page_tokens - row, sequence.tokens - token);
    for (std::int64_t head = 0; head < shape_.kv_heads; ++head) {
      const std::int64_t offset =
          kLayerOffset + (head * shape_.page_tokens + row) * shape_.row_bytes();
      rig::fill(pages[page] + offset, std::int64_t{rows} * shape_.row_bytes(), shape_.element,
                positions_[page] + offset);
    }
    token += rows;
  }
}

std::vector<std::uint16_t> Batch::run(const Tiling& tiling) const {
  const WorkPlan plan = plan_work(shape_, tiling, sequences_);
  const std::int64_t output_bytes = shape_.output_bytes(std::ssize(sequences_));
  const auto tables = rig::upload(plan.tables());
  const auto outputs = rig::allocate_poisoned(output_bytes);
  const auto workspace = rig::allocate_poisoned(plan.workspace_bytes());
  launch_attention(plan,
                   {{page_table_.get(), kLayerOffset},
                    tables.get(),
                    queries_.get(),
                    outputs.get(),
                    workspace.get()},
                   nullptr);
  return rig::download<std::uint16_t>(outputs.get(), output_bytes / 2);
}

double Batch::worst_error(const std::vector<std::uint16_t>& outputs) const {
  const int rows = static_cast<int>(sequences_.size()) * shape_.query_heads;
  for (int row = static_cast<int>(expected_.size()); row < rows; ++row) {
    const int index = row / shape_.query_heads;
    expected_.push_back(
        reference_row(shape_, positions(), sequences_[index], index, row % shape_.query_heads));
  }
  double worst = 0;
  for (std::size_t row = 0; row < expected_.size(); ++row) {
    const auto actual = std::span(outputs).subspan(row * shape_.value_dim, shape_.value_dim);
    worst = std::max(worst, row_error(shape_, actual, expected_[row]));
  }
  return worst;
}

Case random_case(Family family, Element element, std::mt19937& random) {
  const auto between = [&](int low, int high) {
    return low + static_cast<int>(random() % (high - low + 1));
  };
  const auto one_of = [&](const std::vector<int>& options) {
    return options[random() % options.size()];
  };

  Shape shape{.latent = family == Family::kMla, .element = element};
  shape.kv_heads = family == Family::kMha || family == Family::kGqa ? between(2, 3) : 1;
  const int most_heads = family == Family::kGqa ? 18 : 40;
  shape.query_heads = shape.kv_heads * (family == Family::kMha ? 1 : between(2, most_heads));
  if (shape.latent) {
    shape.value_dim = one_of({128, 256, 512, 512});
    shape.key_dim = shape.value_dim + one_of({0, 32, 64, 64});
  } else {
    shape.key_dim = one_of({32, 64, 64, 80, 96, 112, 128, 128, 192, 256, 320, 512});
    shape.value_dim = between(0, 2) == 0 ? 16 * between(1, shape.key_dim / 16) : shape.key_dim;
  }
  shape.page_tokens = one_of({1, 2, 7, 16, 16, 32, 64, 528});
  shape.window_tokens = between(0, 1) * between(1, 90);
  shape.chunked = between(0, 1) == 1;
  if (element == Element::kFp8) {
    shape.key_scale = 0.5F * static_cast<float>(between(1, 6));
    shape.value_scale = 0.25F * static_cast<float>(between(1, 6));
  }

  std::vector<int> lengths(between(1, 4));
  for (int& tokens : lengths)
    tokens = one_of({0, between(1, 17), between(1, 70), between(60, 200)});
  lengths[random() % lengths.size()] += between(1, 100);
  return {shape, lengths};
}

std::string describe(const Case& problem) {
  const Shape& shape = problem.shape;
  std::ostringstream text;
  text << shape.query_heads << '/' << shape.kv_heads << " heads of " << shape.key_dim << '/'
       << shape.value_dim << (shape.latent ? " latent" : "") << ", element "
       << static_cast<int>(shape.element) << ", page " << shape.page_tokens
       << (shape.chunked ? ", chunk " : ", window ") << shape.window_tokens << ", lengths";
  for (const int tokens : problem.lengths) text << ' ' << tokens;
  return text.str();
}

}  // namespace kvplan::kernels
