#include "sources/checkpoint/hub_reference.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <span>

#include "core/errors.h"
#include "core/text.h"
#include "sources/checkpoint/store.h"

namespace kvplan {
namespace {

using Segments = std::span<const std::string>;

bool is_unreserved(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '-' || c == '_' || c == '.';
}

bool is_hub_name(const std::string& name) {
  return !name.empty() && name.size() <= 96 && name[0] != '.' && name[0] != '-' &&
         std::ranges::all_of(name, is_unreserved);
}

bool names_file(std::string_view name) {
  constexpr std::array kExtensions = {".gguf", ".json", ".safetensors", ".yaml", ".yml"};
  return std::ranges::any_of(kExtensions, [&](const char* e) { return has_extension(name, e); });
}

std::string joined_path(Segments segments) { return join({segments.begin(), segments.end()}, "/"); }

std::string url_unescaped(std::string_view text) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    unsigned char code = 0;
    const char* digits = text.data() + i + 1;
    const bool escape = text[i] == '%' && i + 2 < text.size() &&
                        std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
    plain += escape ? static_cast<char>(code) : text[i];
    if (escape) i += 2;
  }
  return plain;
}

// Removes and returns what follows the last `mark`.
std::optional<std::string> take_suffix(std::string& text, char mark) {
  const std::size_t at = text.rfind(mark);
  if (at == std::string::npos) return std::nullopt;
  std::string suffix = text.substr(at + 1);
  text.erase(at);
  return suffix;
}

// Any file but a GGUF stands for the model in its folder.
void set_path(HubReference& reference, Segments path, bool ends_in_file) {
  if (ends_in_file && !path.empty()) {
    if (has_extension(path.back(), ".gguf")) reference.file = url_unescaped(path.back());
    path = path.first(path.size() - 1);
  }
  if (!path.empty()) reference.folder = url_unescaped(joined_path(path)) + "/";
}

std::optional<HubReference> parse_id(std::string text, bool surely_hub) {
  HubReference reference;
  reference.quantisation = take_suffix(text, ':').value_or("");
  reference.revision = take_suffix(text, '@').value_or("main");
  if (text.ends_with('/')) text.pop_back();
  const std::vector<std::string> segments = split(text, '/');
  if (segments.size() < 2 || !is_hub_name(segments[0]) || !is_hub_name(segments[1]))
    return std::nullopt;
  const bool like_hub = segments.size() == 2 ? !names_file(text) : has_extension(text, ".gguf");
  if (!like_hub && !surely_hub) return std::nullopt;
  reference.id = segments[0] + "/" + segments[1];
  set_path(reference, Segments(segments).subspan(2), names_file(text));
  return reference;
}

// What follows the host: id, or id/{tree,blob,resolve,raw}/revision/path.
std::optional<HubReference> parse_page(std::string_view path) {
  path = path.substr(0, path.find_first_of("?#"));
  std::vector<std::string> segments = split(path, '/');
  std::erase(segments, "");
  if (segments.empty() || segments[0] == "datasets" || segments[0] == "spaces") return std::nullopt;
  const auto is_view = [](const std::string& word) {
    return word == "tree" || word == "blob" || word == "resolve" || word == "raw";
  };
  const auto view = std::find_if(segments.begin() + 1, segments.end(), is_view);
  const Segments id(segments.begin(), view);
  if (view == segments.end() && id.size() > 1) return parse_id(joined_path(id), true);
  if (id.size() > 2 || !std::ranges::all_of(id, is_hub_name)) return std::nullopt;

  HubReference reference{.id = joined_path(id)};
  if (segments.end() - view < 2) return reference;
  const Segments rest(view + 1, segments.end());
  const std::size_t revision_length = rest[0] == "refs" && rest.size() >= 3 ? 3 : 1;
  reference.revision = url_unescaped(joined_path(rest.first(revision_length)));
  set_path(reference, rest.subspan(revision_length), *view != "tree");
  return reference;
}

std::optional<HubReference> parse_address(std::string_view text, std::string_view endpoint) {
  const std::string lower = lower_case(text);
  if (lower.starts_with(lower_case(endpoint) + "/"))
    return parse_page(text.substr(endpoint.size()));
  for (const std::string_view scheme : {"https://", "http://", ""})
    for (const std::string_view host : {"huggingface.co/", "www.huggingface.co/", "hf.co/"})
      if (lower.starts_with(fmt::format("{}{}", scheme, host)))
        return parse_page(text.substr(scheme.size() + host.size()));
  if (constexpr std::string_view kScheme = "hf://"; lower.starts_with(kScheme))
    return parse_id(std::string(text.substr(kScheme.size())), true);
  return parse_id(std::string(text), false);
}

}  // namespace

std::string HubReference::shown() const {
  return revision == "main" ? id : id + "@" + printable(revision);
}

std::optional<HubReference> parse_hub_reference(std::string_view text, std::string_view endpoint) {
  std::optional<HubReference> reference = parse_address(trimmed(text), endpoint);
  if (!reference && text.find("://") != std::string_view::npos)
    reject("{} is no model's address on Hugging Face; for a mirror, set HF_ENDPOINT to it",
           in_quotes(text));
  if (reference && (reference->revision.empty() || !stays_inside(reference->revision) ||
                    !stays_inside(reference->folder + reference->file)))
    reject("{} has an impossible revision or path", in_quotes(text));
  return reference;
}

std::string url_escaped(std::string_view text, bool keep_slashes) {
  std::string escaped;
  for (const char c : text) {
    if (is_unreserved(c) || (keep_slashes && c == '/'))
      escaped += c;
    else
      escaped += fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return escaped;
}

}  // namespace kvplan
