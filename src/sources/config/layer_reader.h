#pragma once

#include <string_view>
#include <vector>

#include "core/model.h"
#include "sources/config/reading.h"

namespace kvplan {

// A weight that a checkpoint may quantise, or leave alone.
struct Matrix {
  enum class Role { mixer, mlp, experts };
  Role role = Role::mixer;
  Count layer = 0;
  std::string_view module;  // within the layer, as most families name it: "self_attn.q_proj"
  Count parameters = 0;
};

// Turns a family's rules into layer `index`, and adds its weights to `matrices`. A draft layer is
// read as a variation on that one.
Layer read_layer(Reading& reading, Count index, bool draft, std::vector<Matrix>& matrices);

}  // namespace kvplan
