#pragma once

#include <optional>
#include <string_view>

#include "core/deployment.h"
#include "core/errors.h"
#include "core/query.h"

namespace kvplan {

// Applies the query's engine. An engine that would not start answers with Allocation::refusal and
// a full ledger; input that it cannot read, or that kvplan does not model, throws InputError.
// Searches call this hundreds of times, so it should take tens of microseconds.
Deployment deploy(const Query& query);

Deployment deploy_ideal(const Query& query);
Deployment deploy_vllm(const Query& query);
Deployment deploy_sglang(const Query& query);
Deployment deploy_trtllm(const Query& query);
Deployment deploy_llama_cpp(const Query& query);

// Sets the ledger's three pool sizes from its weights and overhead. A pool given in the query wins;
// otherwise it is what `budget_bytes` leaves, within `below_bytes` and `above_bytes`. A calibration
// adds its line to the overhead and narrows the range.
void settle_pool(Ledger& ledger, const Query& query, Bytes budget_bytes, Bytes below_bytes,
                 Bytes above_bytes);

// What to put in a launch command for the model: "MODEL" where no checkpoint is known.
std::string launch_name(const Model& model);

}  // namespace kvplan
