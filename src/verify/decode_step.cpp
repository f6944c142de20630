#include "verify/decode_step.h"

#include <algorithm>

namespace kvplan {
namespace {

Count largest_batch(const Layout& layout, const Limits& limits, Count conversations) {
  Count entries = 1;
  for (const Part& part : layout.parts)
    if (part.shape) entries += part.shape->live_pages(part.tokens);
  return std::max<Count>(1,
                         std::min({conversations, limits.batch, limits.table_entries / entries}));
}

}  // namespace

DecodeStep::DecodeStep(const Bench& bench, const Layout& layout, Count conversations)
    : bench_(bench),
      layout_(layout),
      max_batch_(largest_batch(layout, bench.limits, conversations)) {
  for (const Part& part : layout.parts) {
    const Count checked_elements = bench.limits.checked_elements / std::ssize(layout.parts);
    passes_.push_back(part.shape ? make_attention_pass(bench, part, max_batch_, checked_elements)
                                 : make_plain_pass(bench, part, max_batch_));
  }
}

DecodeStep::Result DecodeStep::run(const Filling& filling) {
  const Count batch = std::min(max_batch_, filling.slots.count());
  for (const auto& pass : passes_) pass->prepare(filling.slots, batch);

  MeasuredSpeed speed{.conversations = batch};
  const Bytes all_bytes = total_bytes(filling.slabs);
  speed.ceiling =
      time(filling, "timing a pure read", all_bytes, [&] { read(filling.slabs, all_bytes); });

  // Layers that borrow a cache could find it in L2, so they count only in the whole step.
  Timing attention;
  Bytes cache_bytes = 0;
  for (std::size_t i = 0; i < passes_.size(); ++i) {
    const Part& part = layout_.parts[i];
    const Count layers = std::ssize(part.offsets);
    const Timing timing = time(filling, "timing the cache", batch * layers * part.read_bytes, [&] {
      for (const Bytes offset : part.offsets) passes_[i]->launch(offset);
    });
    speed.parts.push_back({part.label, part.plain_reason, layers, timing});
    cache_bytes += timing.bytes + batch * std::ssize(part.borrowed_offsets) * part.read_bytes;
    if (!part.shape) continue;
    speed.parts.back().plain_reason.reset();
    attention.bytes += timing.bytes;
    attention.median_ms += timing.median_ms;
    speed.attention_gb_s = attention.gb_s();
  }
  const Pass::Check parts_check = check();

  const auto weights = std::span(filling.slabs).first(filling.weight_slabs);
  speed.step = time(filling, "timing a decode step", cache_bytes + total_bytes(weights), [&] {
    for (std::size_t i = 0; i < passes_.size(); ++i) {
      // The part's own layers run last, since the last of them is checked.
      for (const Bytes offset : layout_.parts[i].borrowed_offsets) passes_[i]->launch(offset);
      for (const Bytes offset : layout_.parts[i].offsets) passes_[i]->launch(offset);
    }
    read(weights, all_bytes);
  });
  speed.cache_share = ratio(cache_bytes, speed.step.bytes);
  return {{parts_check.rows, std::max(parts_check.max_error, check().max_error)}, speed};
}

Timing DecodeStep::time(const Filling& filling, std::string_view stage, Bytes bytes,
                        const std::function<void()>& launches) const {
  const Limits& limits = bench_.limits;
  const auto graph = bench_.device.record(launches);
  graph->run_ms();  // A graph's first run is slower.
  std::vector<double> samples_ms;
  double total_ms = 0;
  for (int i = 0; i < limits.max_samples; ++i) {
    if (i >= limits.min_samples && total_ms >= limits.sample_ms) break;
    bench_.progress(stage,
                    std::min(ratio(i, limits.min_samples),
                             std::max(ratio(i, limits.max_samples), total_ms / limits.sample_ms)));
    read(filling.slabs, eviction_bytes(bench_.device.info()));
    total_ms += samples_ms.emplace_back(graph->run_ms());
  }
  return summarize(bytes, std::move(samples_ms));
}

void DecodeStep::read(std::span<const Slab> slabs, Bytes most_bytes) const {
  for (const Slab& slab : slabs) {
    if (most_bytes <= 0) return;
    bench_.device.read(slab.data, std::min(slab.bytes, most_bytes), bench_.checksum);
    most_bytes -= slab.bytes;
  }
}

Pass::Check DecodeStep::check() {
  Pass::Check all;
  for (const auto& pass : passes_) {
    const Pass::Check one = pass->check();
    all = {all.rows + one.rows, std::max(all.max_error, one.max_error)};
  }
  return all;
}

Bytes total_bytes(std::span<const Slab> slabs) {
  Bytes bytes = 0;
  for (const Slab& slab : slabs) bytes += slab.bytes;
  return bytes;
}

Timing summarize(Bytes bytes, std::vector<double> samples_ms) {
  std::ranges::sort(samples_ms);
  const std::size_t count = samples_ms.size();
  return {.bytes = bytes,
          .median_ms = (samples_ms[(count - 1) / 2] + samples_ms[count / 2]) / 2,
          .fastest_ms = samples_ms.front(),
          .slowest_ms = samples_ms.back(),
          .samples = static_cast<int>(count)};
}

}  // namespace kvplan
