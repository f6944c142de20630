#include "sources/checkpoint/hub_store.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <nlohmann/json.hpp>
#include <thread>

#include "core/errors.h"
#include "core/text.h"
#include "sources/checkpoint/hub_settings.h"

namespace kvplan {
namespace {

constexpr std::size_t kConnections = 16;
constexpr int kMostListingPages = 64;
constexpr Bytes kMostListingPageBytes = 4 * kMiB;
constexpr const char* kClearLine = "\r\x1b[K";

std::vector<std::string> listed_files(const std::string& page) {
  const auto entries = nlohmann::json::parse(page, nullptr, false);
  if (!entries.is_array()) throw UnavailableError("the Hub's list of files is not a JSON array");
  std::vector<std::string> paths;
  for (const auto& entry : entries)
    if (entry.contains("path") && entry["path"].is_string()) paths.push_back(entry["path"]);
  return paths;
}

// From a header such as: <https://...>; rel="next"
std::string next_page(const std::string& link) {
  const std::size_t relation = link.find("rel=\"next\"");
  const std::size_t start = relation == std::string::npos ? relation : link.rfind('<', relation);
  if (start == std::string::npos) return "";
  return link.substr(start + 1, link.find('>', start) - start - 1);
}

}  // namespace

HubStore::HubStore(HubReference reference)
    : reference_(std::move(reference)),
      endpoint_(hub_endpoint()),
      token_(hub_token()),
      on_terminal_(isatty(STDERR_FILENO) != 0 && environment_text("NO_COLOR").empty() &&
                   environment_text("TERM") != "dumb") {
  const std::string origin = url_origin(endpoint_);
  if (!origin.starts_with("https://") && !origin.starts_with("http://"))
    reject("HF_ENDPOINT should start with https:// or http://");
  show_progress();
}

HubStore::~HubStore() {
  if (on_terminal_) std::fputs(kClearLine, stderr);
}

void HubStore::show_progress() const {
  if (!on_terminal_) return;
  const std::string files = files_ > 0 ? fmt::format("{} of {} files, ", files_done_, files_) : "";
  fmt::print(stderr, "{}Reading from the Hub: {}{}", kClearLine, files,
             format_bytes(fetched_bytes_));
}

std::string HubStore::escaped_revision() {
  const std::scoped_lock lock(mutex_);
  return url_escaped(commit_.value_or(reference_.revision), false);
}

std::string HubStore::file_url(const std::string& name) {
  return fmt::format("{}/{}/resolve/{}/{}", endpoint_, reference_.id, escaped_revision(),
                     url_escaped(reference_.folder + name, true));
}

// The server's own words are never shown: they could repeat the token.
void HubStore::explain_refusal(const HttpResponse& response) const {
  const std::string code = response.header("x-error-code");
  const std::string& id = reference_.id;
  const auto refuse = [](const std::string& why) { return UnavailableError(why); };
  if (response.status == 429) {
    const std::optional<Count> seconds = response.retry_seconds();
    throw refuse(fmt::format("the Hub is rate-limiting requests; try again {}{}",
                             seconds ? "in " + counted(*seconds, "second") : "in a few minutes",
                             token_.empty() ? ", or set HF_TOKEN for a higher limit" : ""));
  }
  if (response.from_other_host && code.empty())
    throw refuse(fmt::format("the Hub's file server answered HTTP {} for {}; try again later",
                             response.status, id));
  if (code == "GatedRepo")
    throw refuse(fmt::format("{} is gated; accept its terms at https://huggingface.co/{} and {}",
                             id, id,
                             token_.empty() ? "set HF_TOKEN" : "use a token of that account"));
  if (code == "RevisionNotFound")
    reject("{} has no revision {}", id, in_quotes(reference_.revision));
  if (response.status == 401 && !token_.empty() &&
      lower_case(response.header("x-error-message")).find("invalid cred") != std::string::npos)
    throw refuse("the Hub does not accept the token; set HF_TOKEN to a valid one");
  if (code == "RepoNotFound" || response.status == 401)
    reject("{} is no local path, and the Hub has no such model; check the spelling{}", id,
           token_.empty() ? ", or set HF_TOKEN if it is private" : " and the token's access");
  if (response.status == 403)
    throw refuse(
        fmt::format("the Hub denies access to {} (HTTP 403); check {}", id,
                    token_.empty() ? "HF_ENDPOINT, or set HF_TOKEN" : "the token's permissions"));
  throw refuse(
      fmt::format("the Hub answered HTTP {} for {}; try again later", response.status, id));
}

std::optional<HttpResponse> HubStore::get(HttpRequest request) {
  if (url_origin(request.url) == url_origin(endpoint_)) request.token = token_;
  HttpResponse response = http_get(request);
  {
    const std::scoped_lock lock(mutex_);
    if (const std::string commit = response.header("x-repo-commit");
        !commit_ && is_commit_hash(commit))
      commit_ = commit;
    fetched_bytes_ += std::ssize(response.body);
    show_progress();
  }
  if (response.status == 200 || response.status == 206) return response;
  if (response.status == 416) return HttpResponse{};  // nothing lies at that offset
  const std::string code = response.header("x-error-code");
  if (code == "EntryNotFound" || (response.status == 404 && code.empty())) return std::nullopt;
  explain_refusal(response);
}

// Any answer about a file names the commit, even that the file is absent.
std::optional<std::string> HubStore::current_commit() {
  try {
    get({.url = file_url("config.json"), .length = 1, .ranged = true, .attempts = 1});
  } catch (const InputError&) {
    return std::nullopt;  // a private model, cached by someone with a token
  } catch (const UnavailableError&) {
    return std::nullopt;
  }
  return commit_;
}

std::optional<FilePart> HubStore::read(const std::string& name, Bytes offset, Bytes length) {
  std::optional<HttpResponse> response =
      get({.url = file_url(name), .offset = offset, .length = length, .ranged = true});
  if (!response) return std::nullopt;
  return FilePart{std::move(response->body), response->file_bytes};
}

std::optional<std::string> HubStore::text(const std::string& name, Bytes limit_bytes) {
  std::optional<HttpResponse> response = get({.url = file_url(name), .length = limit_bytes + 1});
  if (!response) return std::nullopt;
  if (std::ssize(response->body) > limit_bytes)
    reject("{} is over the limit of {}", printable(where(name)), format_bytes(limit_bytes));
  return std::move(response->body);
}

std::vector<std::string> HubStore::list() {
  if (listing_) return *listing_;
  std::vector<std::string> names;
  std::string url = fmt::format("{}/api/models/{}/tree/{}?recursive=true", endpoint_, reference_.id,
                                escaped_revision());
  for (int pages = 0; !url.empty(); ++pages) {
    if (pages == kMostListingPages)
      reject("{} lists too many files; give the address of one GGUF file", reference_.id);
    const std::optional<HttpResponse> page = get({.url = url, .length = kMostListingPageBytes});
    if (!page) break;
    for (const std::string& path : listed_files(page->body))
      if (path.starts_with(reference_.folder) && stays_inside(path))
        names.push_back(path.substr(reference_.folder.size()));
    url = next_page(page->header("link"));
  }
  std::ranges::sort(names);
  return listing_.emplace(std::move(names));
}

std::string HubStore::where(const std::string& name) const {
  const std::string path = reference_.folder + name;
  return path.empty() ? reference_.shown() : reference_.shown() + "/" + path;
}

void HubStore::for_each(std::size_t count, const std::function<void(std::size_t)>& work) {
  files_ = count;
  files_done_ = 0;
  std::atomic<std::size_t> next = 0;
  std::exception_ptr failure;
  const auto take_files = [&] {
    try {
      for (std::size_t index = next++; index < count; index = next++) {
        work(index);
        const std::scoped_lock lock(mutex_);
        ++files_done_;
        show_progress();
      }
    } catch (...) {
      next = count;
      const std::scoped_lock lock(mutex_);
      if (!failure) failure = std::current_exception();
    }
  };
  {
    std::vector<std::jthread> threads(std::min(count, kConnections));
    for (std::jthread& thread : threads) thread = std::jthread(take_files);
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace kvplan
