#include "report/verify_wording.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.h"

namespace kvplan {
namespace {

std::vector<std::string> plain_read_notes(const Verification& result) {
  std::vector<std::string> notes;
  const MeasuredSpeed* speed = result.speed();
  if (!speed) return notes;
  for (const TimedPart& part : speed->parts) {
    if (!part.plain_reason) continue;
    const std::string note = fmt::format("Timed as a plain read, since {}.", *part.plain_reason);
    if (std::ranges::count(notes, note) == 0) notes.push_back(note);
  }
  return notes;
}

}  // namespace

std::string whole_number(double value) { return with_commas(rounded(value)); }
std::string step_time(double ms) { return fmt::format("{:.{}f}", ms, ms < 1 ? 3 : 2); }

std::string verify_setup(const Plan& plan) {
  const EngineRules& engine = *plan.query.engine;
  const Count gpus = plan.deployment.parallel.gpus();
  return fmt::format("{}, {}, {} cache", plan.deployment.model->name,
                     trimmed(engine.title + " " + engine.version), plan.deployment.dtype.name) +
         (gpus > 1 ? fmt::format(", measured as the tightest of {} GPUs", gpus) : "");
}

std::vector<std::string> verify_notes(const Verification& result) {
  std::vector<std::string> notes = plain_read_notes(result);
  notes.insert(notes.end(), result.notes.begin(), result.notes.end());
  if (!result.plan) return notes;
  const Capacity& capacity = result.plan->capacity;
  if (result.measured && capacity.conversations < capacity.by_memory) {
    notes.push_back(fmt::format("The engine runs {} at once, limited by {}.",
                                with_commas(capacity.conversations), capacity.limited_by));
  }
  notes.insert(notes.end(), result.plan->notes.begin(), result.plan->notes.end());
  return notes;
}

}  // namespace kvplan
