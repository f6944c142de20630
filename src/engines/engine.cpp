#include "engines/engine.h"

#include <algorithm>

#include "core/text.h"

namespace kvplan {
namespace {

// Start-ups of one set-up differ by about this much.
constexpr Bytes kCalibratedRangeBytes = 64 * kMiB;

// Returns whether it was made on this very model, card and release.
bool check_calibration(const Calibration& calibration, const Query& query) {
  if (calibration.engine != query.engine->name)
    reject("the calibration was made with {}, not {}; drop --calibration or change --engine",
           in_quotes(calibration.engine), query.engine->name);
  return calibration.version == query.engine->version && calibration.gpu == query.gpu.name;
}

auto engine_named(std::string_view name) {
  if (name == "vllm") return deploy_vllm;
  if (name == "sglang") return deploy_sglang;
  if (name == "trtllm") return deploy_trtllm;
  return name == "llama.cpp" ? deploy_llama_cpp : deploy_ideal;
}

}  // namespace

Deployment deploy(const Query& query) {
  Deployment deployment = engine_named(query.engine->name)(query);
  const auto& calibration = query.calibration;
  if (calibration &&
      (calibration->tp != deployment.parallel.tp || calibration->pp != deployment.parallel.pp))
    reject("the calibration was made at --tp {} --pp {}, and holds for no other split",
           calibration->tp, calibration->pp);
  return deployment;
}

void settle_pool(Ledger& ledger, const Query& query, Bytes budget_bytes, Bytes below_bytes,
                 Bytes above_bytes) {
  if (query.kv_pool_bytes) {
    ledger.pool_bytes = ledger.pool_low_bytes = ledger.pool_high_bytes = *query.kv_pool_bytes;
    return;
  }
  if (query.calibration) {
    ledger.overhead.push_back({"calibration", query.calibration->correction_bytes, false});
    if (check_calibration(*query.calibration, query)) {
      below_bytes = std::min(below_bytes, kCalibratedRangeBytes);
      above_bytes = std::min(above_bytes, kCalibratedRangeBytes);
    }
  }
  ledger.pool_bytes = plus(budget_bytes, -ledger.weights_bytes, -ledger.overhead_bytes());
  ledger.pool_low_bytes = ledger.pool_bytes - below_bytes;
  ledger.pool_high_bytes = ledger.pool_bytes + above_bytes;
}

std::string launch_name(const Model& model) {
  const std::string& name = model.location.empty() ? model.name : model.location;
  return name.starts_with('-') ? "./" + name : name;
}

}  // namespace kvplan
