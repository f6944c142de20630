#include "sources/checkpoint/gguf_architecture.h"

#include <algorithm>
#include <charconv>
#include <set>

#include "core/text.h"
#include "sources/embedded.h"
#include "sources/yaml.h"

namespace kvplan {
namespace {

bool matches_any(const Yaml& patterns, std::string_view name) {
  return std::ranges::any_of(patterns.items(), [&](const Yaml& item) {
    const std::string_view pattern = item.text();
    return pattern.ends_with('*') ? name.starts_with(pattern.substr(0, pattern.size() - 1))
                                  : name == pattern;
  });
}

GgufArchitecture read_architecture(const Yaml& entry) {
  entry.allow_keys({"period", "first_full", "default_window", "fixed_window", "chunked",
                    "window_layers", "cached_layers", "state", "state_in", "interval", "indexer",
                    "compressed", "looped"});
  const auto flag = [&](std::string_view key) {
    return entry.get(key, parse_bool).value_or(false);
  };
  const bool listed = entry.text_or("period") == "listed";
  return {.has_windows = entry.find("period") != nullptr,
          .period = listed ? std::nullopt : entry.get("period", parse_integer),
          .first_full = flag("first_full"),
          .default_window = entry.get("default_window", parse_count).value_or(0),
          .fixed_window = entry.get("fixed_window", parse_count),
          .chunked = flag("chunked"),
          .window_layers = entry.get("window_layers", parse_count),
          .cached_layers = entry.get("cached_layers", parse_count),
          .state = entry.text_or("state"),
          .state_in = entry.text_or("state_in"),
          .interval = entry.get("interval", parse_count).value_or(1),
          .indexer = entry.text_or("indexer"),
          .compressed = flag("compressed"),
          .looped = flag("looped")};
}

void reject_unless_plain(const Yaml& table, const GgufHeader& header, const std::string& name) {
  std::set<std::string> strange;
  for (const auto& [key, value] : header.values)
    if (key.starts_with(name + ".") &&
        !matches_any(table.at("plain_keys"), key.substr(name.size() + 1)))
      strange.insert(key.substr(name.size() + 1));

  std::set<Count> keyed_layers;
  for (const GgufTensor& tensor : header.tensors) {
    const auto [layer, role] = parse_gguf_tensor_name(tensor.name);
    if (layer && !matches_any(table.at("plain_tensors"), role)) strange.emplace(role);
    if (layer && (role == "attn_k" || role == "attn_qkv")) keyed_layers.insert(*layer);
  }
  if (strange.empty() && std::ssize(keyed_layers) == header.count(name + ".block_count")) return;

  std::vector<std::string> shown;
  for (const std::string& item : strange)
    if (shown.size() < 8) shown.push_back(in_quotes(item));
  reject(
      "architecture {} is unknown, and {} could change its cache; give the model's config.json, "
      "or read it as a known architecture with --as",
      in_quotes(name), shown.empty() ? "layers without a key projection" : join(shown));
}

}  // namespace

GgufArchitecture find_gguf_architecture(const GgufHeader& header,
                                        const std::optional<std::string>& family) {
  const Yaml table = find_embedded("gguf", "architectures")->parsed();
  const std::string name = family.value_or(header.text("general.architecture"));
  if (name.empty()) reject("has no general.architecture, so it is no model; give the model's file");
  if (matches_any(table.at("full_attention"), name)) return {};
  if (const Yaml* entry = table.at("layouts").find(name)) return read_architecture(*entry);
  if (matches_any(table.at("not_decoders"), name))
    reject("architecture {} holds no conversations; give a decoder's GGUF file", in_quotes(name));
  if (family) {
    std::vector<std::string> names = table.at("full_attention").texts();
    for (const Yaml& entry : table.at("layouts").entries()) names.push_back(entry.key);
    reject("--as {} is no GGUF architecture{}", in_quotes(name), did_you_mean(name, names));
  }
  reject_unless_plain(table, header, name);
  return {.known = false};
}

GgufTensorName parse_gguf_tensor_name(std::string_view name) {
  GgufTensorName parsed;
  if (constexpr std::string_view kBlock = "blk."; name.starts_with(kBlock)) {
    name.remove_prefix(kBlock.size());
    std::uint32_t layer = 0;
    if (std::from_chars(name.data(), name.data() + name.size(), layer).ec == std::errc())
      parsed.layer = layer;
    name.remove_prefix(name.find('.') + 1);
  }
  parsed.role = name.substr(0, name.find('.'));
  return parsed;
}

}  // namespace kvplan
