#pragma once

#include "engines/sglang/settings.h"

namespace kvplan {

// --mem-fraction-static where it is not given: what is left after SGLang's guess at the
// activations and graphs. Needs the GPU's memory.
double sglang_default_fraction(const Query& query, const SglangSettings& settings);

// What SGLang multiplies that flag by, whether given or not, when it serves `length` tokens.
double sglang_fraction_factor(const Query& query, const SglangSettings& settings, Tokens length);

// --chunked-prefill-size, before DP attention divides it.
Tokens sglang_chunk_tokens(const Query& query, const SglangSettings& settings);

}  // namespace kvplan
