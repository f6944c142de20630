#include "report/xml.h"

#include "core/text.h"

namespace kvplan {

std::string xml_text(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text)) {
    if (std::string_view("<>&\"").find(c) != std::string_view::npos)
      escaped += "&#" + std::to_string(c) + ';';
    else
      escaped += c;
  }
  return escaped;
}

}  // namespace kvplan
