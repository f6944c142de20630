#pragma once

#include "core/deployment.h"
#include "engines/torch/overhead.h"
#include "engines/vllm/settings.h"

namespace kvplan {

// The CUDA context and communicators, which exist before vLLM first measures free memory.
Estimate vllm_context_memory(const Gpu& gpu, const Parallel& parallel);

// Where one stage's memory goes. `block_bytes` turns --num-gpu-blocks-override into bytes.
Ledger vllm_ledger(const Query& query, const VllmSettings& settings, const Shard& shard,
                   Bytes block_bytes);

// What the estimate leaves open for this set-up, if no start-up log backs it.
std::optional<std::string> vllm_evidence_note(const Query& query, const VllmSettings& settings);

}  // namespace kvplan
