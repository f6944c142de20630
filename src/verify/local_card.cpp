#include "verify/local_card.h"

#include <algorithm>
#include <cmath>

#include "core/errors.h"
#include "core/text.h"

namespace kvplan {
namespace {

bool within(double share, double a, double b) { return std::abs(a - b) <= share * b; }

// A name alone would take a MIG slice for the whole card, and a 3090 Ti for a 3090.
bool describes(const Gpu& preset, const CardInfo& card) {
  return has_words_of(card.name, preset.name) &&
         within(0.07, ratio(preset.memory_bytes.value_or(0), card.total_bytes), 1) &&  // ECC: 6%
         (!preset.bandwidth_gb_s || !card.peak_gb_s ||
          within(0.05, *card.peak_gb_s, *preset.bandwidth_gb_s));
}

}  // namespace

Gpu gpu_of(const CardInfo& card, const std::vector<Gpu>& presets) {
  Gpu gpu;
  for (const Gpu& preset : presets)
    if (preset.name.size() > gpu.name.size() && describes(preset, card)) gpu = preset;
  if (gpu.smi_memory_bytes) *gpu.smi_memory_bytes += card.total_bytes - *gpu.memory_bytes;
  gpu.title = card.name;
  gpu.source = "the card's driver";
  gpu.memory_bytes = card.total_bytes;
  gpu.memory_estimated = false;
  gpu.measured_bandwidth_gb_s.reset();
  gpu.compute_capability = card.compute_capability;
  if (!gpu.bandwidth_gb_s && card.peak_gb_s) gpu.bandwidth_gb_s = std::round(*card.peak_gb_s);
  return gpu;
}

Admission admit(const CardInfo& card, Bytes free_bytes, std::optional<Bytes> given_bytes,
                const Limits& limits) {
  const bool dedicated = card.memory == CardInfo::Memory::dedicated;
  const Bytes used_bytes = card.total_bytes - free_bytes;
  if (dedicated && !card.has_other_jobs &&
      used_bytes <= std::max(limits.context_bytes, card.total_bytes / 100))
    return {.memory_bytes = given_bytes.value_or(card.total_bytes)};

  const Bytes keep_bytes =
      dedicated ? limits.context_bytes : std::max(limits.system_bytes, card.total_bytes / 10);
  // Graphs and page tables come on top of a plan that has no overhead.
  const Bytes safe_bytes = std::max<Bytes>(0, free_bytes - keep_bytes - 2 * limits.graph_bytes);
  // A system that shares the memory always holds some of it.
  const bool busy = dedicated || card.has_other_jobs ||
                    used_bytes > std::max(2 * keep_bytes, card.total_bytes / 4);
  const std::string in_use =
      fmt::format("{} of its {} is in use", format_gib(used_bytes), format_gib(card.total_bytes));
  const std::string way_out =
      safe_bytes < kMiB
          ? "free some of it"
          : fmt::format("free it, or give a budget of at most --memory {}MiB", safe_bytes / kMiB);
  if (given_bytes && *given_bytes > safe_bytes) {
    throw UnavailableError(fmt::format("--memory {} is more than the card can spare: {}; {}",
                                       format_gib(*given_bytes), in_use, way_out));
  }
  if (!given_bytes && (busy || safe_bytes == 0))
    throw UnavailableError(fmt::format("other work is using the card: {}; {}", in_use, way_out));

  Admission admission{given_bytes.value_or(safe_bytes), keep_bytes};
  if (busy) {
    admission.note = fmt::format("Other work shares the card ({}) and may slow it.", in_use);
  } else if (!given_bytes) {
    admission.note = fmt::format(
        "{}, so the plan is for {} of the {}: what was free, less a reserve for the system.",
        card.memory == CardInfo::Memory::wsl ? "Under WSL a full card spills into host memory"
                                             : "The card shares the system's memory",
        format_gib(safe_bytes), format_gib(card.total_bytes));
  }
  return admission;
}

}  // namespace kvplan
