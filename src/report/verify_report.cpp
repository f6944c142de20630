#include "report/verify_report.h"

#include <algorithm>
#include <cmath>

#include "core/errors.h"
#include "core/text.h"
#include "report/fit_report.h"

namespace kvplan {
namespace {

std::string whole_number(double value) { return with_commas(rounded(value)); }
std::string step_time(double ms) { return fmt::format("{:.{}f}", ms, ms < 1 ? 3 : 2); }
std::string share_text(double share) { return fmt::format("{:.0f}%", 100 * share); }

const MeasuredSpeed* speed_of(const Verification& result) {
  return result.measured && result.measured->speed ? &*result.measured->speed : nullptr;
}

std::string verify_headline(const Verification& result) {
  const Plan& plan = *result.plan;
  const Count measured = result.measured->conversations;
  const Count gpus = plan.deployment.parallel.gpus();
  return paragraph(fmt::format(
      "{}: {} of {} tokens fit {} ({})", result.holds() ? "Verified" : "Not verified",
      counted(measured, "conversation"), with_commas(plan.deployment.context),
      gpus == 1 ? fmt::format("on GPU {}", result.card.number)
                : fmt::format("on {} cards like GPU {}", gpus, result.card.number),
      measured == plan.capacity.by_memory ? "as predicted"
                                          : with_commas(plan.capacity.by_memory) + " predicted"));
}

std::string verify_subject(const Verification& result) {
  const Plan& plan = *result.plan;
  const EngineRules& engine = *plan.query.engine;
  std::string model =
      fmt::format("{}, {}, {} cache", plan.deployment.model->name,
                  trimmed(engine.title + " " + engine.version), plan.deployment.dtype.name);
  if (plan.deployment.parallel.gpus() > 1) model += "; the tightest GPU's share";
  return fmt::format("  {} on {}\n  {}\n", printable(result.card.name), printable(result.card.host),
                     result.card.uuid) +
         paragraph(model, "  ");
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

std::vector<std::string> plain_read_notes(const Verification& result) {
  std::vector<std::string> notes;
  const MeasuredSpeed* speed = speed_of(result);
  if (!speed) return notes;
  for (const TimedPart& part : speed->parts) {
    if (!part.plain_reason) continue;
    const std::string note = fmt::format("Timed as a plain read, since {}.", *part.plain_reason);
    if (std::ranges::count(notes, note) == 0) notes.push_back(note);
  }
  return notes;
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
  if (const MeasuredSpeed* speed = speed_of(result)) {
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

std::vector<std::string> verification_row(const Verification& result) {
  const MeasuredSpeed* speed = speed_of(result);
  std::vector<std::string> row{std::to_string(result.card.number), result.variant,
                               result.plan ? with_commas(result.plan->capacity.by_memory) : "",
                               result.measured ? with_commas(result.measured->conversations) : ""};
  if (speed) {
    row.insert(row.end(),
               {speed->attention_gb_s ? whole_number(*speed->attention_gb_s) : "",
                whole_number(speed->ceiling.gb_s()), with_commas(speed->conversations),
                step_time(speed->step.median_ms), whole_number(speed->tokens_per_second())});
  }
  row.resize(9);
  row.emplace_back(result.holds() ? "ok" : "FAILED");
  return row;
}

Table verification_table(const std::vector<Verification>& results) {
  Table table{{{"GPU", true},
               {"attention"},
               {"predicted", true},
               {"measured", true},
               {"GB/s", true},
               {"ceiling", true},
               {"batch", true},
               {"step ms", true},
               {"tokens/s", true},
               {"result"}}};
  for (const Verification& result : results) table.rows.push_back(verification_row(result));
  if (results.front().variant.empty() && results.back().variant.empty()) {
    table.columns.erase(table.columns.begin() + 1);
    for (auto& row : table.rows) row.erase(row.begin() + 1);
  }
  return table;
}

// Failures, then notes, each given once with the rows that have it, unless all do.
std::vector<std::string> remarks(const std::vector<Verification>& results) {
  const bool one_card = results.front().card.number == results.back().card.number;
  std::vector<std::pair<std::string, std::vector<std::string>>> owners;
  const auto add = [&](const Verification& result, const std::vector<std::string>& sentences) {
    const std::string card = one_card ? "" : fmt::format("GPU {}", result.card.number);
    for (const std::string& sentence : sentences) {
      auto entry = std::ranges::find(owners, sentence, [](const auto& each) { return each.first; });
      if (entry == owners.end()) entry = owners.insert(entry, {sentence, {}});
      entry->second.emplace_back(trimmed(card + " " + result.variant));
    }
  };
  for (const Verification& result : results) add(result, result.failures);
  for (const Verification& result : results) add(result, verify_notes(result));
  std::vector<std::string> lines;
  lines.reserve(owners.size());
  for (const auto& [sentence, rows] : owners)
    lines.push_back(rows.size() == results.size() ? sentence : join(rows) + ": " + sentence);
  return lines;
}

}  // namespace

std::string render_verification(const Verification& result, Format format) {
  if (format == Format::json) return verification_json(result);
  return format == Format::text ? verification_text(result)
                                : render_verifications({result}, format);
}

std::string render_verifications(const std::vector<Verification>& results, Format format) {
  if (format == Format::json) return verifications_json(results);
  std::string table = render_table(verification_table(results), format);
  if (format == Format::csv) return table;
  std::vector<std::string> lines = remarks(results);
  lines.emplace_back(
      "Counts and speeds are measured; the engine's overhead is reserved on an estimate. GB/s is "
      "attention's, and the ceiling a pure read's.");
  if (format == Format::markdown) {
    for (const std::string& line : lines) table += "\n" + markdown_text(line) + "\n";
    return table;
  }
  // A card that could not be used has no plan, but some card could.
  const auto first =
      std::ranges::find_if(results, [](const auto& r) { return r.plan.has_value(); });
  const auto held = std::ranges::count_if(results, &Verification::holds);
  const std::string headline =
      fmt::format("{} of {} verified on {}: conversations of {} tokens", held, results.size(),
                  first->card.host, with_commas(first->plan->deployment.context));
  return paragraph(headline) + "\n" + indented(table) + notes_text(lines);
}

}  // namespace kvplan
