#include "report/json.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/shell.h"
#include "core/weights.h"
#include "planning/compare.h"
#include "planning/notes.h"

namespace kvplan {
namespace {

template <typename T>
JsonOut value_or_null(const std::optional<T>& value) {
  return value ? JsonOut(*value) : JsonOut();
}

JsonOut memory_json(const Plan& plan) {
  const Ledger& ledger = plan.deployment.ledger;
  const auto at_least_zero = [](Bytes bytes) { return std::max<Bytes>(0, bytes); };
  JsonOut overhead = JsonOut::array();
  for (const Ledger::Line& line : ledger.overhead)
    overhead.push_back(
        {{"label", line.label}, {"bytes", line.bytes}, {"estimated", line.estimated}});
  return {{"total_bytes", value_or_null(ledger.total_bytes)},
          {"budget_bytes", ledger.budget_bytes()},
          {"weights_bytes", ledger.weights_bytes},
          {"overhead_bytes", ledger.overhead_bytes()},
          {"kv_pool_bytes", at_least_zero(ledger.pool_bytes)},
          {"kv_pool_low_bytes", at_least_zero(ledger.pool_low_bytes)},
          {"kv_pool_high_bytes", at_least_zero(ledger.pool_high_bytes)},
          {"shortfall_bytes", at_least_zero(-ledger.pool_bytes)},
          {"cache_copies", cache_copies(plan.deployment)},
          {"overhead", overhead}};
}

JsonOut capacity_json(const Plan& plan) {
  const Capacity& capacity = plan.capacity;
  JsonOut object = {{"conversations", capacity.conversations},
                    {"conversations_low", capacity.low},
                    {"conversations_high", capacity.high},
                    {"conversations_by_memory", capacity.by_memory},
                    {"conversations_ideal", value_or_null(plan.ideal_conversations)},
                    {"conversations_asked", value_or_null(plan.query.conversations)},
                    {"max_context", value_or_null(plan.max_context)},
                    {"headroom", value_or_null(plan.headroom)},
                    {"limited_by", capacity.limited_by}};
  if (const auto& traffic = plan.traffic)
    object["traffic"] = {{"risk", plan.query.risk},
                         {"mean_tokens", traffic->mean_tokens},
                         {"longest_tokens", traffic->longest_tokens},
                         {"conversations_at_mean", traffic->at_mean},
                         {"conversations_at_longest", traffic->at_longest}};
  return object;
}

JsonOut engine_json(const Plan& plan) {
  const Deployment& deployment = plan.deployment;
  const EngineRules& engine = *plan.query.engine;
  const Parallel& parallel = deployment.parallel;
  return {
      {"name", engine.name},
      {"version", engine.version.empty() ? JsonOut() : JsonOut(engine.version)},
      {"command", deployment.command.empty() ? JsonOut() : JsonOut(shell_line(deployment.command))},
      {"logged_tokens", value_or_null(deployment.expected.logged_tokens)},
      {"logged_concurrency", value_or_null(deployment.expected.logged_concurrency)},
      {"refusal", value_or_null(deployment.expected.refusal)},
      {"tp", parallel.tp},
      {"pp", parallel.pp},
      {"dp", parallel.dp},
      {"dcp", parallel.dcp}};
}

JsonOut speed_json(const std::optional<Speed>& speed) {
  const auto field = [&](auto Speed::* member) {
    return speed ? JsonOut(*speed.*member) : JsonOut();
  };
  return {{"conversations", field(&Speed::conversations)},
          {"floor_ms", field(&Speed::floor_ms)},
          {"expected_ms", field(&Speed::expected_ms)},
          {"tokens_per_second", field(&Speed::tokens_per_second)},
          {"cache_share", field(&Speed::cache_share)}};
}

}  // namespace

JsonOut model_json(const Model& model) {
  return {{"name", model.name},
          {"layout", layout_name(model)},
          {"layers", model.layers.size()},
          {"max_context", value_or_null(model.max_context)},
          {"parameters", total_parameters(model)},
          {"active_parameters", active_parameters(model)},
          {"weights_bytes", weights_bytes(model)},
          {"weights_estimated", !model.exact_weights_bytes},
          {"weight_dtype", model.weight_format.name},
          {"hub_ids", model.hub_ids}};
}

JsonOut gpu_json(const Gpu& gpu) {
  return {{"name", gpu.name.empty() ? JsonOut() : JsonOut(gpu.name)},
          {"title", gpu.title},
          {"memory_bytes", value_or_null(gpu.memory_bytes)},
          {"memory_estimated", gpu.memory_estimated},
          {"bandwidth_gb_s", value_or_null(gpu.bandwidth_gb_s)},
          {"measured_bandwidth_gb_s", value_or_null(gpu.measured_bandwidth_gb_s)},
          {"tflops", value_or_null(gpu.tflops)}};
}

JsonOut cache_json(const Model& model, Tokens context, const CacheDtype& dtype) {
  const CacheSize size = cache_size(model.layers, context, dtype);
  return {{"context", context},
          {"dtype", dtype.name},
          {"bytes_per_token", bytes_per_token(model.layers, dtype)},
          {"bytes_per_conversation", size.bytes()},
          {"state_bytes", size.state_bytes},
          {"kv_elements", size.kv_elements},
          {"state_elements", size.state_elements}};
}

JsonOut fit_json(const Plan& plan) {
  const Deployment& deployment = plan.deployment;
  JsonOut changes = JsonOut::array();
  for (const Change& change : plan.changes)
    changes.push_back({{"options", change.options}, {"conversations", change.conversations}});
  JsonOut hardware = gpu_json(plan.query.gpu);
  hardware["count"] = deployment.parallel.gpus();
  return {{"fits", plan.fits},
          {"model", model_json(*deployment.model)},
          {"hardware", hardware},
          {"cache", cache_json(*deployment.model, deployment.context, deployment.dtype)},
          {"memory", memory_json(plan)},
          {"capacity", capacity_json(plan)},
          {"engine", engine_json(plan)},
          {"speed", speed_json(plan.speed)},
          {"changes", changes},
          {"notes", plan.notes}};
}

std::string render_json(const JsonOut& object) {
  JsonOut document = {{"schema", 1}};
  document.update(object);
  return document.dump(2, ' ', false, JsonOut::error_handler_t::replace) + '\n';
}

}  // namespace kvplan
