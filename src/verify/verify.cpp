#include "verify/verify.h"

#include <algorithm>
#include <cmath>

#include "core/errors.h"
#include "core/text.h"
#include "kernels/reference.h"
#include "verify/decode_step.h"
#include "verify/read_back.h"

namespace kvplan {
namespace {

using Stop = MeasuredMemory::Stop;

std::string why_filling_ended(const MeasuredMemory& memory) {
  if (memory.stop == Stop::budget) {
    return fmt::format("the budget was spent, with {} consumed for {} of cache",
                       format_gib(memory.cache_bytes), format_gib(memory.cache_requested_bytes));
  }
  return fmt::format("{} {} short of the budget",
                     memory.stop == Stop::allocator ? "the card's memory ran out"
                                                    : "to leave memory for others, filling stopped",
                     format_bytes(memory.missing_bytes));
}

void judge_count(Verification& result, const Layout& layout) {
  const Plan& plan = *result.plan;
  const Measurement& measured = *result.measured;
  const MeasuredMemory& memory = measured.memory;
  if (measured.conversations < plan.capacity.by_memory) {
    result.failures.push_back(fmt::format(
        "The card held {} fewer than predicted: {}.",
        with_commas(plan.capacity.by_memory - measured.conversations), why_filling_ended(memory)));
  } else if (memory.stop != Stop::budget) {
    result.notes.push_back(fmt::format("The conversations fit, but an engine might not start: {}.",
                                       why_filling_ended(memory)));
  }
  if (layout.short_bytes > 0) {
    result.notes.push_back(fmt::format(
        "A conversation's pages are {} smaller than its layers' caches in {}; only the pages were "
        "read.",
        format_bytes(layout.short_bytes), plan.deployment.dtype.name));
  }
}

// Whether the memory can be trusted with a timing.
bool judge_memory(Verification& result, const ReadBack& read) {
  if (read.wrong_bytes > 0) {
    result.failures.push_back(fmt::format(
        "Slabs of {} did not read back as they were written; check the card's memory with "
        "`nvidia-smi -q -d ECC`.",
        format_bytes(read.wrong_bytes)));
  }
  if (read.slow_bytes > 0) {
    result.failures.push_back(fmt::format(
        "Slabs of {} read far slower than the rest, so they may lie in host memory; try a smaller "
        "--memory.",
        format_bytes(read.slow_bytes)));
  }
  return read.wrong_bytes == 0 && read.slow_bytes == 0;
}

std::optional<std::string> why_wrong(const DecodeStep::Result& run, const Gpu& gpu) {
  if (!std::isfinite(run.check.max_error)) return "Attention gave a result that is not a number";
  if (run.check.max_error > kernels::kRowTolerance) {
    return fmt::format("Attention differs from float64 by {:.2g}, where {} is allowed",
                       run.check.max_error, kernels::kRowTolerance);
  }
  // Only a preset's peak is sure enough; the margin allows for its rounding and for overclocking.
  const double best_gb_s = std::max(run.speed.ceiling.gb_s(), run.speed.attention_gb_s.value_or(0));
  if (!gpu.name.empty() && gpu.bandwidth_gb_s && best_gb_s > 1.1 * *gpu.bandwidth_gb_s)
    return "A timing came out faster than the card's memory can be read";
  return std::nullopt;
}

void measure(Verification& result, Device& device, const VerifySettings& settings) {
  const Plan& plan = *result.plan;
  const Count replicas = plan.deployment.parallel.dp;
  const Layout layout = lay_out(plan.deployment, device.card());
  const Limits& limits = settings.limits;
  Arena arena(device, limits.granule_bytes, settings.admission.keep_free_bytes);
  const Bench bench{device, arena, limits, settings.progress, arena.take(sizeof(std::uint32_t))};
  const Count wanted = plan.query.conversations.value_or(plan.capacity.conversations);
  DecodeStep step(bench, layout, ceil_div(std::min(wanted, plan.capacity.by_memory), replicas));
  std::byte* room_for_graphs = arena.take(limits.graph_bytes);
  const Filling filling = fill_card(bench, plan.deployment.ledger, layout);
  arena.give_back(room_for_graphs);

  Measurement& measured = result.measured.emplace(
      Measurement{.conversations = filling.slots.count() * replicas, .memory = filling.memory});
  judge_count(result, layout);
  if (!judge_memory(result, read_back(bench, filling.slabs)) || measured.conversations == 0) return;

  const DecodeStep::Result run = step.run(filling);
  measured.rows_checked = run.check.rows;
  if (run.check.rows > 0) measured.max_error = run.check.max_error;
  if (run.speed.ceiling.bytes < eviction_bytes(device.info()) &&
      run.check.max_error <= kernels::kRowTolerance) {
    result.notes.push_back(
        fmt::format("No speed is given: the L2 cache would flatter a plan of less than {}.",
                    format_bytes(eviction_bytes(device.info()))));
  } else if (const auto reason = why_wrong(run, plan.query.gpu)) {
    result.failures.push_back(*reason + ", so the speed is withheld. Please report this.");
  } else {
    measured.speed = run.speed;
  }
}

void judge_bandwidth(Verification& result, double floor_gb_s) {
  const std::string floor = with_commas(rounded(floor_gb_s));
  if (!result.speed()) {
    result.failures.push_back(fmt::format("There is no speed to hold against {} GB/s.", floor));
    return;
  }
  const double gb_s = result.speed()->ceiling.gb_s();
  (gb_s >= floor_gb_s ? result.notes : result.failures)
      .push_back(fmt::format("A pure read at {} GB/s {} the {} GB/s of --min-bandwidth.",
                             with_commas(rounded(gb_s)), gb_s >= floor_gb_s ? "meets" : "is below",
                             floor));
}

}  // namespace

double BandwidthFloor::gb_s(const Gpu& gpu) const {
  if (!share_of_peak) return value;
  if (!gpu.bandwidth_gb_s) {
    reject("--min-bandwidth: the peak of {} is unknown; give a speed instead, such as 250GB/s",
           printable(gpu.title));
  }
  return value * *gpu.bandwidth_gb_s;
}

BandwidthFloor parse_bandwidth_floor(std::string_view text) {
  const std::string typed = lower_case(trimmed(text));
  try {
    if (!typed.ends_with("/s")) return {parse_share(typed), true};
    return {static_cast<double>(parse_bytes(typed.substr(0, typed.size() - 2))) / 1e9, false};
  } catch (const InputError&) {
    reject("{} is neither a share of the card's peak, such as 90%, nor a speed, such as 3000GB/s",
           in_quotes(text));
  }
}

Verification verify(const Plan& plan, Device& device, const VerifySettings& settings) {
  Verification result{.card = device.info(), .plan = plan};
  if (settings.admission.note) result.notes.push_back(*settings.admission.note);
  const double floor_gb_s = settings.floor ? settings.floor->gb_s(plan.query.gpu) : 0;
  if (plan.deployment.expected.refusal || plan.capacity.by_memory == 0) {
    const auto& refusal = plan.deployment.expected.refusal;
    result.failures.push_back(fmt::format(
        "Nothing was measured, since {}.",
        refusal ? plan.query.engine->title + " would not start" : "no conversation fits the plan"));
    return result;
  }
  measure(result, device, settings);
  if (!plan.fits) {
    result.failures.push_back(
        fmt::format("The plan does not promise {}; `kvplan fit` says what would.",
                    counted(plan.query.conversations.value_or(1), "conversation")));
  }
  if (settings.floor) judge_bandwidth(result, floor_gb_s);
  return result;
}

}  // namespace kvplan
