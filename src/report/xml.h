#pragma once

#include <string>
#include <string_view>

namespace kvplan {

// Any bytes as XML text or an attribute's value. What XML forbids becomes a visible escape.
std::string xml_text(std::string_view text);

}  // namespace kvplan
