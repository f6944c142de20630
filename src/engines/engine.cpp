#include "engines/engine.h"

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "core/weights.h"

namespace kvplan {
namespace {

// Two logged start-ups of one set-up differed by 0.18 GiB.
constexpr Bytes kCalibratedRangeBytes = 192 * kMiB;

// Flags that move the estimate, such as a larger batch, also move its error.
bool same_setup(const Calibration& calibration, const Query& query, const Ledger& corrected) {
  const Bytes estimate_bytes =
      plus(corrected.weights_bytes, corrected.overhead_bytes(), -calibration.correction_bytes);
  const Bytes then_bytes = calibration.estimate_bytes.value_or(estimate_bytes);
  return calibration.version == query.engine->version && calibration.gpu == query.gpu.name &&
         then_bytes >= estimate_bytes - kCalibratedRangeBytes &&
         then_bytes <= estimate_bytes + kCalibratedRangeBytes;
}

void check_calibration(const Calibration& calibration, const Query& query, Deployment& deployment) {
  if (calibration.engine != query.engine->name)
    reject("the calibration was made with {}, not {}; drop --calibration or change --engine",
           in_quotes(calibration.engine), query.engine->name);
  if (differ_by_over(0.01, calibration.parameters, total_parameters(*query.model)))
    reject("the calibration was made with {}, and holds for no other model",
           in_quotes(calibration.model));
  if (calibration.tp != deployment.parallel.tp || calibration.pp != deployment.parallel.pp)
    reject("the calibration was made at --tp {} --pp {}, and holds for no other split",
           calibration.tp, calibration.pp);
  if (!query.kv_pool_bytes && !same_setup(calibration, query, deployment.ledger))
    deployment.notes.push_back(
        fmt::format("The calibration is from another set-up (version {} on {}, with its flags), so "
                    "the range covers the estimate both with and without it.",
                    in_quotes(calibration.version), in_quotes(calibration.gpu)));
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
  if (query.calibration) check_calibration(*query.calibration, query, deployment);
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
    if (same_setup(*query.calibration, query, ledger)) {
      below_bytes = std::min(below_bytes, kCalibratedRangeBytes);
      above_bytes = std::min(above_bytes, kCalibratedRangeBytes);
    } else {
      const Bytes correction_bytes = query.calibration->correction_bytes;
      (correction_bytes < 0 ? below_bytes : above_bytes) += std::abs(correction_bytes);
    }
  }
  ledger.pool_bytes = plus(budget_bytes, -ledger.weights_bytes, -ledger.overhead_bytes());
  ledger.pool_low_bytes = ledger.pool_bytes - below_bytes;
  ledger.pool_high_bytes = ledger.pool_bytes + above_bytes;
}

std::string launch_name(const Model& model) {
  if (model.location.empty()) return "MODEL";
  return model.location.starts_with('-') ? "./" + model.location : model.location;
}

}  // namespace kvplan
