#include "engines/torch/config_overrides.h"

#include <algorithm>
#include <array>

#include "core/errors.h"
#include "core/text.h"
#include "engines/flag_object.h"

namespace kvplan {

ContextOverride read_context_override(std::string_view flag, const std::string& json) {
  constexpr std::array<std::string_view, 9> kLeaveMemoryAlone{
      "rope_theta",    "mrope_section", "mrope_interleaved", "partial_rotary_factor",
      "beta_fast",     "beta_slow",     "attention_factor",  "mscale",
      "mscale_all_dim"};
  ContextOverride change;
  blaming(flag, [&] {
    for (const auto& [path, value] : flag_fields(json)) {
      const std::string key = path.substr(path.rfind('.') + 1);
      if (key == "max_position_embeddings")
        change.positions = parse_count(value);
      else if (key == "original_max_position_embeddings")
        change.original_positions = parse_count(value);
      else if (key == "factor")
        change.factor = parse_number(value);
      else if (key == "rope_type" || key == "type")
        change.yarn = value != "linear" && value != "dynamic";
      else if (std::ranges::count(kLeaveMemoryAlone, key) == 0)
        reject("kvplan does not model {}; make the change in a copy of config.json",
               in_quotes(key));
    }
    if (change.factor && (*change.factor < 1 || *change.factor > 1024))
      reject("a RoPE factor must be from 1 to 1,024");
  });
  return change;
}

Model with_context_override(Model model, const ContextOverride& change) {
  const auto stated = model.context_before_yarn();
  const auto positions = change.positions ? change.positions : stated;
  if (!positions) return model;
  const auto stretched = [&](Tokens tokens) {
    return std::min(scaled(tokens, change.factor.value_or(1)), kMaxTokens);
  };
  if (change.factor && change.yarn) {
    model.stated_context = positions;
    model.max_context =
        std::max(*positions, stretched(change.original_positions.value_or(*positions)));
  } else if (change.factor || change.positions) {
    model.stated_context.reset();
    model.max_context = stretched(*positions);
  }
  return model;
}

}  // namespace kvplan
