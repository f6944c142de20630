// What a decode step reads of each layer, and whether a kernel can attend to it.
#pragma once

#include <string_view>

#include "verify/layout.h"

namespace kvplan {

constexpr std::string_view kOwnFormat = "the engine stores this layer in a format of its own";

// One layer's share of a part.
struct Region {
  Part part;
  const Attention* attention = nullptr;
  int borrowers = 0;
};

// In the order of the layers, not yet placed.
std::vector<Region> regions_of(const Deployment& deployment, const kernels::Card& card);

std::optional<kernels::Element> kernel_element(const CacheDtype& dtype);

}  // namespace kvplan
