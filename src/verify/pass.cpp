#include "verify/pass.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "kernels/reference.h"

namespace kvplan {
namespace {

constexpr Bytes kAddressBytes = sizeof(std::uint64_t);
constexpr Count kMaxRows = 16;                                    // of one layer
constexpr std::uint64_t kQueryPosition = std::uint64_t{1} << 56;  // past any card's slabs
constexpr std::uint8_t kNanByte = 0xff;                           // in bf16 and fp16

kernels::PageTable page_table(const std::byte* addresses, Bytes offset) {
  return {reinterpret_cast<const std::uint64_t*>(addresses), offset};
}

// Steps of this size visit each of `count` pages once, and spread any run of them evenly.
Count scattering_stride(Count count) {
  Count stride = scaled(count, 0.618);
  while (std::gcd(stride, count) != 1) ++stride;
  return stride;
}

class AttentionPass final : public Pass {
 public:
  AttentionPass(const Bench& bench, const Part& part, Count batch, Count checked_elements)
      : bench_(bench),
        part_(part),
        shape_(*part.shape),
        tiling_(kernels::choose_tiling(shape_, bench.device.card())),
        live_pages_(shape_.live_pages(part.tokens)),
        addresses_(bench.arena.take(times(batch, live_pages_, kAddressBytes))),
        tables_(bench.arena.take(kernels::max_tables_bytes(shape_, tiling_, batch))),
        workspace_(bench.arena.take(kernels::max_workspace_bytes(shape_, tiling_))),
        queries_(bench.arena.take(shape_.query_bytes(batch))) {
    bench.device.load_attention(shape_, tiling_);
    // Every layer after the first writes over the one before it.
    const Count watched = std::min<Count>(2, std::ssize(part.offsets));
    for (Count i = 0; i < watched; ++i)
      outputs_.push_back({bench.arena.take(shape_.output_bytes(batch))});
    const Count row_elements =
        part.read_bytes / shape_.kv_heads / kernels::element_bytes(shape_.element);
    rows_ = std::clamp<Count>(checked_elements / watched / row_elements, 1, kMaxRows);
  }

  void prepare(const Slots& slots, Count batch) override {
    batch_ = batch;
    std::vector<kernels::Sequence> sequences;
    std::vector<std::uint64_t> addresses;
    addresses.reserve(batch * live_pages_);
    for (Count index = 0; index < batch; ++index) {
      sequences.push_back({part_.tokens, std::ssize(addresses)});
      for (const Slots::Place& page : pages_of(slots, index)) addresses.push_back(page.address);
    }
    plan_ = kernels::plan_work(shape_, tiling_, sequences);
    Device& device = bench_.device;
    device.upload(addresses_, std::as_bytes(std::span(addresses)));
    device.upload(tables_, plan_.tables());
    device.fill(queries_, shape_.query_bytes(batch), shape_.query_element(), kQueryPosition,
                nullptr);
    work_out(outputs_.front(), slots, part_.offsets.front());
    if (outputs_.size() > 1) work_out(outputs_.back(), slots, part_.offsets.back());
    spoil();
  }

  void launch(Bytes offset) override {
    const Output& output = offset == part_.offsets.front() ? outputs_.front() : outputs_.back();
    bench_.device.attend(
        plan_, {page_table(addresses_, offset), tables_, queries_, output.data, workspace_});
  }

  Check check() override {
    Check result;
    std::vector<std::uint16_t> values(batch_ * shape_.query_heads * shape_.value_dim);
    const std::uint16_t exponent =
        shape_.query_element() == kernels::Element::kBf16 ? 0x7f80 : 0x7c00;
    const auto finite = [&](std::uint16_t bits) { return (bits & exponent) != exponent; };
    for (const Output& output : outputs_) {
      bench_.device.download(std::as_writable_bytes(std::span(values)), output.data);
      if (!std::ranges::all_of(values, finite))
        result.max_error = std::numeric_limits<double>::infinity();
      for (const Row& row : output.rows) {
        const auto actual =
            std::span(values).subspan(row.index * shape_.value_dim, shape_.value_dim);
        result.max_error =
            std::max(result.max_error, kernels::row_error(shape_, actual, row.expected));
        ++result.rows;
      }
    }
    spoil();
    return result;
  }

 private:
  struct Row {
    Count index;  // sequence * query_heads + head
    std::vector<double> expected;
  };
  struct Output {
    std::byte* data;
    std::vector<Row> rows;
  };

  std::vector<Slots::Place> pages_of(const Slots& slots, Count sequence) const {
    const Count count = slots.count() * part_.pages;
    const Count stride = scattering_stride(count);
    auto page = static_cast<Count>(__int128_t{sequence} * live_pages_ * stride % count);
    std::vector<Slots::Place> places(live_pages_);
    for (Slots::Place& place : places) {
      const Slots::Place slot = slots.at(page / part_.pages);
      const Bytes offset = page % part_.pages * shape_.page_bytes();
      place = {slot.address + offset, slot.position + offset};
      page = (page + stride) % count;
    }
    return places;
  }

  // The expected values of rows spread from the batch's last towards its first.
  void work_out(Output& output, const Slots& slots, Bytes offset) const {
    const Count all_rows = batch_ * shape_.query_heads;
    const Count stride = scattering_stride(all_rows);
    for (Count i = 0; i < std::min(rows_, all_rows); ++i) {
      bench_.progress("working out the right answers", ratio(i, rows_));
      const Count index = all_rows - 1 - i * stride % all_rows;
      const Count sequence = index / shape_.query_heads;
      std::vector<std::uint64_t> positions;
      for (const Slots::Place& page : pages_of(slots, sequence)) positions.push_back(page.position);
      output.rows.push_back(
          {index,
           kernels::reference_row(shape_, {positions, offset, kQueryPosition}, {part_.tokens, 0},
                                  sequence, static_cast<int>(index % shape_.query_heads))});
    }
  }

  void spoil() const {
    for (const Output& output : outputs_)
      bench_.device.set(output.data, kNanByte, shape_.output_bytes(batch_));
  }

  const Bench& bench_;
  const Part& part_;
  kernels::Shape shape_;
  kernels::Tiling tiling_;
  Count live_pages_;  // of one conversation
  std::byte* addresses_;
  std::byte* tables_;
  std::byte* workspace_;
  std::byte* queries_;
  std::vector<Output> outputs_;
  Count rows_ = 0;
  Count batch_ = 0;
  kernels::WorkPlan plan_;
};

class PlainPass final : public Pass {
 public:
  PlainPass(const Bench& bench, const Part& part, Count batch)
      : bench_(bench), part_(part), addresses_(bench.arena.take(batch * kAddressBytes)) {}

  void prepare(const Slots& slots, Count batch) override {
    batch_ = batch;
    std::vector<std::uint64_t> addresses(batch);
    for (Count i = 0; i < batch; ++i) addresses[i] = slots.at(i * slots.count() / batch).address;
    bench_.device.upload(addresses_, std::as_bytes(std::span(addresses)));
  }

  void launch(Bytes offset) override {
    bench_.device.read_pages(page_table(addresses_, offset), batch_, part_.read_bytes,
                             bench_.checksum);
  }

  Check check() override { return {}; }  // read_back has compared these bytes.

 private:
  const Bench& bench_;
  const Part& part_;
  std::byte* addresses_;
  Count batch_ = 0;
};

}  // namespace

std::unique_ptr<Pass> make_attention_pass(const Bench& bench, const Part& part, Count batch,
                                          Count checked_elements) {
  return std::make_unique<AttentionPass>(bench, part, batch, checked_elements);
}

std::unique_ptr<Pass> make_plain_pass(const Bench& bench, const Part& part, Count batch) {
  return std::make_unique<PlainPass>(bench, part, batch);
}

}  // namespace kvplan
