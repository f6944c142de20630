#include "report/verify_report.h"

#include <fmt/core.h>

#include "core/text.h"
#include "report/fit_report.h"
#include "report/verify_wording.h"

namespace kvplan {
namespace {

std::string share_text(double share) { return fmt::format("{:.0f}%", 100 * share); }

std::string verify_headline(const Verification& result) {
  const Plan& plan = *result.plan;
  const Count measured = result.measured->conversations;
  const Count gpus = plan.deployment.parallel.gpus();
  return paragraph(fmt::format(
      "{}: {} of {} tokens fit {} ({})", result.holds() ? "Verified" : "Not verified",
      counted(measured, "conversation"), with_commas(plan.deployment.context),
      gpus == 1 ? fmt::format("on GPU {}", result.card.number) : fmt::format("on {} GPUs", gpus),
      measured == plan.capacity.by_memory ? "as predicted"
                                          : with_commas(plan.capacity.by_memory) + " predicted"));
}

std::string verify_subject(const Verification& result) {
  const CardInfo& card = result.card;
  return paragraph(fmt::format("GPU {}: {} on {}", card.number, card.name, card.host), "  ") +
         paragraph(card.uuid, "  ") + paragraph(verify_setup(*result.plan), "  ");
}

Table measured_memory_table(const Verification& result) {
  const Deployment& deployment = result.plan->deployment;
  const Ledger& ledger = deployment.ledger;
  const MeasuredMemory& memory = result.measured->memory;
  const Count planned = result.plan->capacity.by_memory / deployment.parallel.dp;
  Bytes cache_bytes = 0;
  for (const Pool& pool : deployment.expected.pools)
    cache_bytes += planned * pool.conversation_bytes(deployment.context);

  Table table{{{"Memory"}, {"planned", true}, {"consumed", true}, {"basis"}}};
  const auto add = [&](const char* name, Bytes plan, Bytes consumed, const std::string& basis) {
    table.rows.push_back({name, format_gib(plan), format_gib(consumed), basis});
  };
  add("weights", ledger.weights_bytes, memory.weights_bytes,
      deployment.model->exact_weights_bytes ? "reserved at their known size"
                                            : "reserved on an estimate");
  add("overhead", ledger.overhead_bytes(), memory.overhead_bytes,
      ledger.overhead.empty() ? "kvplan's own" : "reserved on an estimate");
  add("cache", cache_bytes, memory.cache_bytes,
      "measured: " + counted(memory.conversations, "conversation"));
  add("rest of pool", ledger.pool_bytes - cache_bytes, memory.spare_bytes, "reserved");
  add("total", ledger.budget_bytes(),
      memory.weights_bytes + memory.overhead_bytes + memory.cache_bytes + memory.spare_bytes, "");
  return table;
}

std::string measured_speed_text(const Verification& result, const MeasuredSpeed& speed) {
  Table table{{{"Speed"}, {"read", true}, {"ms", true}, {"GB/s", true}, {"of ceiling", true}}};
  const auto add = [&](const std::string& name, const Timing& timing) {
    table.rows.push_back({name, format_bytes(timing.bytes), step_time(timing.median_ms),
                          whole_number(timing.gb_s()),
                          share_text(timing.gb_s() / speed.ceiling.gb_s())});
  };
  add("read ceiling", speed.ceiling);
  for (const TimedPart& part : speed.parts)
    add(part.label + (part.plain_reason ? " (plain read)" : ""), part.timing);
  add("decode step", speed.step);

  std::string text = fmt::format(
      "A step for {} on this GPU takes {} ms ({} to {} over {}): {} tokens a second, and {} of "
      "the bytes are cache. It reads the weights but does not multiply, so an engine is slower.",
      counted(speed.conversations, "conversation"), step_time(speed.step.median_ms),
      step_time(speed.step.fastest_ms), step_time(speed.step.slowest_ms),
      counted(speed.step.samples, "run"), whole_number(speed.tokens_per_second()),
      share_text(speed.cache_share));
  if (const auto& peak = result.plan->query.gpu.bandwidth_gb_s) {
    text += fmt::format(" The ceiling is {} of the card's peak of {} GB/s.",
                        share_text(speed.ceiling.gb_s() / *peak), whole_number(*peak));
  }
  return indented(render_table(table, Format::text)) + "\n" + paragraph(text, "  ");
}

std::string verification_text(const Verification& result) {
  if (!result.measured) {
    Plan plan = *result.plan;
    plan.notes = verify_notes(result);
    plan.notes.insert(plan.notes.begin(), result.failures.begin(), result.failures.end());
    return render_fit(plan, Format::text);
  }

  std::string text = verify_headline(result) + notes_text(result.failures) + "\n" +
                     verify_subject(result) + "\n" +
                     indented(render_table(measured_memory_table(result), Format::text));
  if (const MeasuredSpeed* speed = result.speed()) {
    text += "\n" + measured_speed_text(result, *speed);
    std::string proof = "Every byte was written and read back.";
    if (const auto& error = result.measured->max_error) {
      proof += fmt::format(" Attention is within {:.1e} of float64 on {}.", *error,
                           counted(result.measured->rows_checked, "sampled row"));
    }
    text += paragraph(proof, "  ");
  }
  return text + notes_text(verify_notes(result));
}

}  // namespace

std::string render_verification(const Verification& result, Format format) {
  if (format == Format::json) return verification_json(result);
  return format == Format::text ? verification_text(result)
                                : render_verifications({result}, format);
}

}  // namespace kvplan
