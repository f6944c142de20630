#include "engines/torch/served_weights.h"

#include <algorithm>

#include "core/errors.h"
#include "core/text.h"
#include "core/weights.h"

namespace kvplan {
namespace {

WeightFormat quantization_format(const std::string& method) {
  for (const std::string_view name : {"fp8", "awq", "gptq", "mxfp4", "fp4", "int8"})
    if (method.find(name) != std::string::npos) return parse_weight_format(name);
  reject(
      "--quantization {} does not say what the weights take; name the quantised checkpoint as "
      "the model, or give --weights",
      in_quotes(method));
}

}  // namespace

std::shared_ptr<const Model> served_weights(const std::shared_ptr<const Model>& model, bool float32,
                                            const std::optional<std::string>& quantization) {
  const WeightFormat& stored = model->weight_format;
  if (stored.expert_bits < 16 || stored.mlp_bits < 16 || model->weights_given) return model;
  if (!quantization && float32 == (stored.mlp_bits > 16)) return model;
  Model served = *model;
  served.weight_format = quantization ? quantization_format(lower_case(*quantization))
                                      : parse_weight_format(float32 ? "fp32" : "bf16");
  if (served.exact_weights_bytes)
    served.exact_weights_bytes =
        scaled(estimated_weights_bytes(served), weights_correction(*model));
  return std::make_shared<const Model>(std::move(served));
}

void refuse_quantizing_loader(const std::optional<std::string>& format) {
  if (format == "bitsandbytes" || format == "flash_rl")
    reject("--load-format {} quantises as it loads; drop it, and give the result with --weights",
           *format);
}

Bytes eagle_head_bytes(const Model& model) {
  constexpr Count kDraftVocabulary = 32000;
  const Count hidden = model.hidden_size;
  const Count width = std::max(model.layers.back().mlp.width, times(3, hidden));
  return times(2, plus(kDraftVocabulary, times(3, width), times(hidden, 13) / 2), hidden);
}

}  // namespace kvplan
