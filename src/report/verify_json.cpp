#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "report/json.h"
#include "report/verify_report.h"

namespace kvplan {
namespace {

JsonOut device_json(const CardInfo& card) {
  constexpr std::array kKinds{"dedicated", "unified", "wsl"};
  return {{"host", card.host},
          {"number", card.number},
          {"name", card.name},
          {"uuid", card.uuid},
          {"compute_capability", card.compute_capability / 10.0},
          {"driver_cuda", card.driver_cuda},
          {"memory_kind", kKinds.at(static_cast<int>(card.memory))},
          {"total_bytes", card.total_bytes}};
}

JsonOut measured_memory_json(const MeasuredMemory& memory) {
  constexpr std::array kStops{"budget", "allocator", "reserve"};
  return {{"stopped_by", kStops.at(static_cast<int>(memory.stop))},
          {"weights_bytes", memory.weights_bytes},
          {"overhead_bytes", memory.overhead_bytes},
          {"cache_bytes", memory.cache_bytes},
          {"cache_requested_bytes", memory.cache_requested_bytes},
          {"spare_bytes", memory.spare_bytes},
          {"missing_bytes", memory.missing_bytes}};
}

JsonOut timing_json(const Timing& timing) {
  return {{"bytes", timing.bytes},           {"gb_s", timing.gb_s()},
          {"median_ms", timing.median_ms},   {"fastest_ms", timing.fastest_ms},
          {"slowest_ms", timing.slowest_ms}, {"samples", timing.samples}};
}

JsonOut timings_json(const MeasuredSpeed& speed) {
  JsonOut parts = JsonOut::array();
  for (const TimedPart& part : speed.parts) {
    JsonOut& entry = parts.emplace_back(
        JsonOut{{"label", part.label},
                {"layers", part.layers},
                {"method", part.plain_reason ? "plain read" : "attention"},
                {"reason", part.plain_reason ? JsonOut(*part.plain_reason) : JsonOut()}});
    entry.update(timing_json(part.timing));
  }
  return {{"conversations", speed.conversations},
          {"tokens_per_second", speed.tokens_per_second()},
          {"cache_share", speed.cache_share},
          {"read_ceiling", timing_json(speed.ceiling)},
          {"parts", parts},
          {"step", timing_json(speed.step)}};
}

JsonOut measured_json(const Measurement& measured) {
  const auto& speed = measured.speed;
  const bool has_error = measured.max_error && std::isfinite(*measured.max_error);
  return {{"conversations", measured.conversations},
          {"bandwidth_gb_s",
           speed && speed->attention_gb_s ? JsonOut(*speed->attention_gb_s) : JsonOut()},
          {"read_ceiling_gb_s", speed ? JsonOut(speed->ceiling.gb_s()) : JsonOut()},
          {"step_ms", speed ? JsonOut(speed->step.median_ms) : JsonOut()},
          {"max_error", has_error ? JsonOut(*measured.max_error) : JsonOut()},
          {"rows_checked", measured.rows_checked},
          {"memory", measured_memory_json(measured.memory)},
          {"timings", speed ? timings_json(*speed) : JsonOut()}};
}

JsonOut verified_object(const Verification& result) {
  JsonOut object = result.plan ? fit_json(*result.plan) : JsonOut::object();
  if (!result.variant.empty()) object["attention"] = result.variant;
  object["device"] = device_json(result.card);
  object["measured"] = result.measured ? measured_json(*result.measured) : JsonOut();
  object["verified"] = result.holds();
  object["failures"] = result.failures;
  if (!object.contains("notes")) object["notes"] = JsonOut::array();
  for (const std::string& note : result.notes) object["notes"].push_back(note);
  return object;
}

}  // namespace

std::string verification_json(const Verification& result) {
  return render_json(verified_object(result));
}

std::string verifications_json(const std::vector<Verification>& results) {
  JsonOut rows = JsonOut::array();
  for (const Verification& result : results) rows.push_back(verified_object(result));
  return render_json({{"rows", rows}});
}

}  // namespace kvplan
