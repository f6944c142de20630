#include "report/xml.h"

#include <nlohmann/json.hpp>

#include "core/text.h"

namespace kvplan {

std::string xml_text(std::string_view text) {
  using nlohmann::json;
  // The round trip replaces bytes that are not UTF-8, at which an XML parser would stop.
  const std::string valid =
      json::parse(json(printable(text)).dump(-1, ' ', false, json::error_handler_t::replace));
  std::string escaped;
  for (const char c : valid) {
    if (std::string_view("<>&\"").find(c) != std::string_view::npos)
      escaped += "&#" + std::to_string(c) + ';';
    else
      escaped += c;
    if (escaped.ends_with("\xEF\xBF\xBE") || escaped.ends_with("\xEF\xBF\xBF"))
      escaped.back() = '\xBD';  // U+FFFE and U+FFFF are not XML characters either.
  }
  return escaped;
}

}  // namespace kvplan
