#include "sources/checkpoint/http.h"

#include <curl/curl.h>
#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <memory>
#include <thread>

#include "core/errors.h"
#include "core/text.h"

namespace kvplan {
namespace {

using namespace std::chrono_literals;

constexpr int kMostRedirects = 10;
constexpr long kStallSeconds = 10;
constexpr long kTransferSeconds = 600;
constexpr auto kFirstPause = 200ms;
constexpr auto kLongestPause = 5s;
constexpr auto kRetryWithin = 15s;

// Linking libcurl would add 3 ms to every start, and most runs never use it.
class Curl {
  template <typename Function>
  Function* symbol(const char* name) {
    void* address = library_ ? dlsym(library_, name) : nullptr;
    if (!address)
      throw UnavailableError(
          "reading from the Hub needs libcurl.so.4; install libcurl, or give a local config.json");
    return reinterpret_cast<Function*>(address);
  }
  Curl() { symbol<decltype(curl_global_init)>("curl_global_init")(CURL_GLOBAL_DEFAULT); }
  void* library_ = dlopen("libcurl.so.4", RTLD_NOW | RTLD_LOCAL);

 public:
  static const Curl& loaded() {
    static const Curl curl;
    return curl;
  }
  decltype(curl_easy_init)* open = symbol<decltype(curl_easy_init)>("curl_easy_init");
  decltype(curl_easy_cleanup)* close = symbol<decltype(curl_easy_cleanup)>("curl_easy_cleanup");
  decltype(curl_easy_reset)* reset = symbol<decltype(curl_easy_reset)>("curl_easy_reset");
  decltype(curl_easy_setopt)* set = symbol<decltype(curl_easy_setopt)>("curl_easy_setopt");
  decltype(curl_easy_perform)* perform = symbol<decltype(curl_easy_perform)>("curl_easy_perform");
  decltype(curl_easy_getinfo)* get = symbol<decltype(curl_easy_getinfo)>("curl_easy_getinfo");
  decltype(curl_easy_strerror)* why = symbol<decltype(curl_easy_strerror)>("curl_easy_strerror");
};

// The whole number that follows `marker`.
std::optional<Count> number_after(std::string_view text, std::string_view marker) {
  const std::size_t at = text.find(marker);
  if (at == std::string_view::npos) return std::nullopt;
  text.remove_prefix(at + marker.size());
  Count value = 0;
  const auto result = std::from_chars(text.data(), text.data() + text.size(), value);
  return result.ec == std::errc() && value >= 0 ? std::optional(value) : std::nullopt;
}

// One exchange with one host.
struct Hop {
  const HttpRequest& request;
  HttpResponse response;
  std::string redirect;
  CURLcode result = CURLE_OK;
  Bytes received = 0;
  bool stopped = false;

  static std::size_t on_header(char* data, std::size_t /*one*/, std::size_t size, void* self) {
    HttpResponse& response = static_cast<Hop*>(self)->response;
    const std::string_view line(data, size);
    if (line.starts_with("HTTP/")) {
      response = {.status = static_cast<long>(number_after(line, " ").value_or(0))};
    } else if (const std::size_t colon = line.find(':'); colon != std::string_view::npos) {
      response.headers[lower_case(line.substr(0, colon))] = trimmed(line.substr(colon + 1));
    }
    return size;
  }

  static std::size_t on_body(char* data, std::size_t /*one*/, std::size_t size, void* self) {
    Hop& hop = *static_cast<Hop*>(self);
    const Bytes first = hop.response.status == 200 ? hop.request.offset : 0;
    const Bytes end = first + hop.request.length;
    const auto chunk = static_cast<Bytes>(size);
    hop.response.body.append(data + std::clamp<Bytes>(first - hop.received, 0, chunk),
                             data + std::clamp<Bytes>(end - hop.received, 0, chunk));
    hop.received += chunk;
    hop.stopped = hop.received > end;
    return hop.stopped ? 0 : size;
  }
};

Hop exchange(const HttpRequest& request, const std::string& url, bool authorised) {
  const Curl& curl = Curl::loaded();
  // One handle a thread keeps its connections open from file to file.
  thread_local const std::unique_ptr<CURL, decltype(curl.close)> owner(curl.open(), curl.close);
  CURL* handle = owner.get();
  curl.reset(handle);

  Hop hop{request};
  curl.set(handle, CURLOPT_URL, url.c_str());
  curl.set(handle, CURLOPT_USERAGENT, "kvplan");
  curl.set(handle, CURLOPT_NOSIGNAL, 1L);
  const auto stall = static_cast<long>(std::clamp<Count>(
      number_after(environment_text("HF_HUB_DOWNLOAD_TIMEOUT"), "").value_or(kStallSeconds), 1,
      kTransferSeconds));
  curl.set(handle, CURLOPT_CONNECTTIMEOUT, std::min(stall, kStallSeconds));
  curl.set(handle, CURLOPT_LOW_SPEED_LIMIT, 1024L);
  curl.set(handle, CURLOPT_LOW_SPEED_TIME, stall);
  curl.set(handle, CURLOPT_TIMEOUT, kTransferSeconds);
  curl.set(handle, CURLOPT_HEADERFUNCTION, &Hop::on_header);
  curl.set(handle, CURLOPT_HEADERDATA, &hop);
  curl.set(handle, CURLOPT_WRITEFUNCTION, &Hop::on_body);
  curl.set(handle, CURLOPT_WRITEDATA, &hop);
  if (const std::string bundle = environment_text("SSL_CERT_FILE"); !bundle.empty())
    curl.set(handle, CURLOPT_CAINFO, bundle.c_str());
  if (request.ranged)
    curl.set(handle, CURLOPT_RANGE,
             fmt::format("{}-{}", request.offset, request.offset + request.length - 1).c_str());
  std::string bearer = "Authorization: Bearer " + request.token;
  curl_slist header{bearer.data(), nullptr};
  if (authorised && !request.token.empty()) curl.set(handle, CURLOPT_HTTPHEADER, &header);

  hop.result = curl.perform(handle);
  if (hop.stopped) hop.result = CURLE_OK;
  const char* redirect = nullptr;
  curl.get(handle, CURLINFO_REDIRECT_URL, &redirect);
  if (redirect) hop.redirect = redirect;
  return hop;
}

// Without credentials, and without the path, which in a CDN's address is a signed secret.
std::string shown_host(const std::string& url) {
  const std::string origin = url_origin(url);
  return printable(origin.substr(origin.find_last_of("/@") + 1));
}

void measure_file(const HttpRequest& request, const std::string& url, HttpResponse& response) {
  if (response.status == 200)
    response.file_bytes = number_after(response.header("content-length"), "");
  if (response.status != 206) return;
  const std::string range = response.header("content-range");
  if (number_after(range, "bytes ") != request.offset)
    throw UnavailableError(fmt::format("{} sent other bytes than were asked for", shown_host(url)));
  response.file_bytes = number_after(range, "/");
}

// Redirects are followed here, not by libcurl, so that the rule for the token is ours.
HttpResponse follow_redirects(const HttpRequest& request) {
  std::string url = request.url;
  std::map<std::string, std::string> earlier_headers;
  for (int hops = 0; hops <= kMostRedirects; ++hops) {
    const std::string origin = url_origin(url);
    if (!origin.starts_with("https://") && !origin.starts_with("http://"))
      throw UnavailableError("the Hub redirected to an address that is not HTTP");
    const bool same_host = origin == url_origin(request.url);
    Hop hop = exchange(request, url, same_host);
    if (hop.result != CURLE_OK)
      throw UnavailableError(
          fmt::format("cannot reach {} ({}); check the network and HF_ENDPOINT, or give a local "
                      "config.json",
                      shown_host(url), Curl::loaded().why(hop.result)));
    measure_file(request, url, hop.response);
    hop.response.headers.merge(earlier_headers);
    hop.response.from_other_host = !same_host;
    if (hop.redirect.empty()) return std::move(hop.response);
    earlier_headers = std::move(hop.response.headers);
    earlier_headers.erase("content-length");
    url = std::move(hop.redirect);
  }
  throw UnavailableError(fmt::format("{} redirects in a loop", shown_host(request.url)));
}

}  // namespace

std::string HttpResponse::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? "" : found->second;
}

std::optional<Count> HttpResponse::retry_seconds() const {
  const std::optional<Count> stated = number_after(header("retry-after"), "");
  return stated || status != 429 ? stated : number_after(header("ratelimit"), ";t=");
}

HttpResponse http_get(const HttpRequest& request) {
  constexpr std::array kPassingFaults = {408, 429, 500, 502, 503, 504};
  Curl::loaded();  // A missing library is no passing fault.
  const auto deadline = std::chrono::steady_clock::now() + kRetryWithin;
  for (int attempt = 1;; ++attempt) {
    std::chrono::milliseconds pause = kFirstPause * attempt * attempt;
    const auto is_last = [&] {
      return attempt >= request.attempts || std::chrono::steady_clock::now() > deadline;
    };
    try {
      HttpResponse response = follow_redirects(request);
      const std::optional<Count> asked = response.retry_seconds();
      if (std::ranges::count(kPassingFaults, response.status) == 0 || is_last() ||
          asked > kLongestPause.count())
        return response;
      if (asked) pause = std::chrono::seconds(*asked);
    } catch (const UnavailableError&) {
      if (is_last()) throw;
    }
    std::this_thread::sleep_for(pause);
  }
}

std::string url_origin(std::string_view url) {
  const std::size_t scheme_end = url.find("://");
  if (scheme_end == std::string_view::npos) return "";
  return lower_case(url.substr(0, url.find_first_of("/?#", scheme_end + 3)));
}

std::string environment_text(const char* name) {
  const char* value = std::getenv(name);
  return value ? std::string(trimmed(value)) : "";
}

}  // namespace kvplan
