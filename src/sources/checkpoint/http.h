#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/units.h"

namespace kvplan {

struct HttpRequest {
  std::string url;
  std::string token;  // sent only to the scheme, host and port of `url`
  Bytes offset = 0;
  Bytes length = 0;  // the transfer stops after so many bytes, even where Range is ignored
  bool ranged = false;
  int attempts = 3;
};

struct HttpResponse {
  long status = 0;
  std::map<std::string, std::string> headers;  // of all hops, the last winning; lower-case names
  std::string body;                            // from `offset` on
  std::optional<Bytes> file_bytes;
  bool from_other_host = false;

  std::string header(const std::string& name) const;  // "" where absent
  std::optional<Count> retry_seconds() const;
};

// A GET that follows redirects and retries passing faults. Throws UnavailableError
// where no answer comes. Loads libcurl on first use; safe to call from several threads.
HttpResponse http_get(const HttpRequest& request);

// "https://host:port", in lower case.
std::string url_origin(std::string_view url);

std::string environment_text(const char* name);  // trimmed; "" where unset

}  // namespace kvplan
