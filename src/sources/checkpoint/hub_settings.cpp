#include "sources/checkpoint/hub_settings.h"

#include <algorithm>

#include "core/errors.h"
#include "core/text.h"
#include "sources/checkpoint/http.h"
#include "sources/checkpoint/store.h"
#include "sources/file.h"

namespace kvplan {
namespace {

std::string first_set(std::initializer_list<const char*> names, const std::string& fallback = "") {
  for (const char* name : names)
    if (std::string value = environment_text(name); !value.empty()) return value;
  return fallback;
}

bool is_switched_on(std::initializer_list<const char*> names) {
  const std::string value = lower_case(first_set(names));
  return value == "1" || value == "on" || value == "yes" || value == "true";
}

std::string path_setting(std::initializer_list<const char*> names, const std::string& fallback) {
  const std::string path = first_set(names, fallback);
  return path.starts_with("~/") ? environment_text("HOME") + path.substr(1) : path;
}

std::string hub_home() {
  return path_setting({"HF_HOME"}, first_set({"XDG_CACHE_HOME"}, "~/.cache") + "/huggingface");
}

std::string one_line_file(const std::string& path) {
  return std::string(trimmed(FolderStore("").text(path, 64 * kKiB).value_or("")));
}

}  // namespace

std::string hub_endpoint() {
  std::string endpoint = first_set({"HF_ENDPOINT"}, "https://huggingface.co");
  while (endpoint.ends_with('/')) endpoint.pop_back();
  return endpoint;
}

std::string hub_token() {
  if (is_switched_on({"HF_HUB_DISABLE_IMPLICIT_TOKEN"})) return "";
  std::string token = first_set({"HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"});
  if (token.empty()) token = one_line_file(path_setting({"HF_TOKEN_PATH"}, hub_home() + "/token"));
  if (!std::ranges::all_of(token, [](char c) { return c > ' ' && c <= '~'; }))
    reject("the Hugging Face token has spaces or control characters in it; set HF_TOKEN anew");
  return token;
}

bool hub_offline() { return is_switched_on({"HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"}); }

std::optional<Snapshot> cached_snapshot(const HubReference& reference) {
  const std::string cache =
      path_setting({"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"}, hub_home() + "/hub");
  return snapshot_in(fmt::format("{}/models--{}", cache, join(split(reference.id, '/'), "--")),
                     reference);
}

std::optional<Snapshot> snapshot_in(const std::string& repository, const HubReference& reference) {
  const std::string commit = is_commit_hash(reference.revision)
                                 ? reference.revision
                                 : one_line_file(repository + "/refs/" + reference.revision);
  std::string folder = fmt::format("{}/snapshots/{}/{}", repository, commit, reference.folder);
  if (commit.empty() || !stays_inside(commit) || !is_folder(folder)) return std::nullopt;
  return Snapshot{commit, std::move(folder)};
}

bool is_commit_hash(std::string_view text) {
  return text.size() == 40 && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

}  // namespace kvplan
