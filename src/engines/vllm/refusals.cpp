#include "engines/vllm/refusals.h"

#include <fmt/core.h>

namespace kvplan {

std::optional<std::string> vllm_flag_refusal(const VllmSettings& settings,
                                             const VllmLayout& layout) {
  if (settings.card_refusal) return settings.card_refusal;
  if (settings.refusal) return settings.refusal;
  const Tokens length = settings.max_length;
  if (settings.model_limit && length > *settings.model_limit)
    return fmt::format("{} tokens are over the model's limit of {}; {}", with_commas(length),
                       with_commas(*settings.model_limit),
                       length <= settings.model->max_context
                           ? "for its YaRN length, raise max_position_embeddings in --hf-overrides"
                           : "shorten the context");
  if (settings.context > length)
    return fmt::format("a context of {} tokens is over --max-model-len, which comes to {}",
                       with_commas(settings.context), with_commas(length));
  if (settings.batch_tokens < settings.max_sequences)
    return "--max-num-batched-tokens must be at least --max-num-seqs";
  if (settings.batch_tokens < settings.whole_item_tokens)
    return fmt::format(
        "one batch must hold a whole video; raise --max-num-batched-tokens to {}, or add "
        "--language-model-only",
        settings.whole_item_tokens);
  if (!settings.chunked_prefill && settings.batch_tokens < length)
    return "without chunked prefill, --max-num-batched-tokens must be at least --max-model-len";
  if (!settings.window_pages && has_recurrent_state(*settings.model) && layout.groups.size() > 1)
    return "recurrent layers need the hybrid manager; remove --disable-hybrid-kv-cache-manager";
  return std::nullopt;
}

}  // namespace kvplan
