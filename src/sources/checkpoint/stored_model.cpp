#include "sources/checkpoint/stored_model.h"

#include <algorithm>
#include <cctype>

#include "core/errors.h"
#include "core/text.h"
#include "sources/checkpoint/exact_weights.h"
#include "sources/checkpoint/gguf_model.h"
#include "sources/config/config.h"

namespace kvplan {
namespace {

// As a whole word, so that Q4_K does not pick Q4_K_M, nor F16 pick BF16.
bool has_quantisation(const std::string& name, const std::string& quantisation) {
  const std::string stem = "." + lower_case(without_extension(name)) + ".";
  const std::string word = lower_case(quantisation);
  const auto joins = [](char c) { return c == '_' || std::isalnum(static_cast<unsigned char>(c)); };
  for (std::size_t at = stem.find(word, 1); at != std::string::npos; at = stem.find(word, at + 1))
    if (at + word.size() < stem.size() && !joins(stem[at - 1]) && !joins(stem[at + word.size()]))
      return true;
  return false;
}

std::optional<std::string> choose_gguf(Store& store, const std::string& quantisation) {
  std::vector<std::string> models;
  for (const std::string& path : store.list()) {
    const std::string name = lower_case(file_name(path));
    if (name.ends_with(".gguf") && name.find("mmproj") == std::string::npos &&
        !name.starts_with("imatrix") && (models.empty() || models.back() != first_gguf_part(path)))
      models.push_back(first_gguf_part(path));
  }
  if (models.empty() && quantisation.empty()) return std::nullopt;
  std::vector<std::string> chosen = models;
  if (!quantisation.empty())
    std::erase_if(chosen, [&](const auto& name) { return !has_quantisation(name, quantisation); });
  if (chosen.size() == 1) return chosen[0];

  const std::string where = printable(store.where(""));
  if (models.empty()) reject("{} has no GGUF files to choose from", where);
  if (chosen.empty())
    reject("{} has no GGUF file for {}; it has {}", where, in_quotes(quantisation),
           printable(join(models)));
  reject("{} has {} GGUF models; add one to its name, as in {}: {}", where, chosen.size(),
         printable(store.where(chosen[0])), printable(join(chosen)));
}

bool holds_only_gguf(Store& store) {
  const std::vector<std::string> names = store.list();
  const auto holds = [&](std::string_view extension) {
    return std::ranges::any_of(names,
                               [&](const auto& name) { return has_extension(name, extension); });
  };
  return holds(".gguf") && !holds(".safetensors");
}

[[noreturn]] void reject_without_model(Store& store) {
  std::string advice = "check the name";
  for (const std::string& path : store.list()) {
    if (path == "adapter_config.json") advice = "it is an adapter, so give its base model";
    if (lower_case(file_name(path)) == "config.json" && advice == "check the name")
      advice = fmt::format("did you mean {}?", printable(store.where(path)));
  }
  reject("{} has neither a config.json nor a GGUF file; {}", printable(store.where("")), advice);
}

// Mistral's params.json counts only where there is no config.json. A config that is refused is no
// obstacle beside a GGUF file, which describes itself.
std::optional<Model> configured_model(Store& store, const ReadAs& family) {
  for (const char* name : {"config.json", "params.json"}) {
    std::optional<std::string> json = store.text(name, kMaxConfigBytes);
    if (!json) continue;
    try {
      return read_stored_config(store, name, std::move(*json), family);
    } catch (const InputError&) {
      if (!holds_only_gguf(store)) throw;
    }
  }
  return std::nullopt;
}

}  // namespace

std::string file_name(const std::string& path) { return path.substr(path.rfind('/') + 1); }

std::string without_extension(const std::string& path) {
  const std::string name = file_name(path);
  if (const auto part = parse_part_name(name, ".gguf")) return part->stem;
  const bool known = has_extension(name, ".gguf") || has_extension(name, ".json");
  return known ? name.substr(0, name.rfind('.')) : name;
}

StoredModel read_gguf_model(Store& store, const std::string& name, const ReadAs& family) {
  const GgufHeader header = read_gguf(store, name);
  const std::string first = first_gguf_part(name);
  const std::string where = store.where(first);
  Model model = blaming(printable(where), [&] { return model_from_gguf(header, family); });
  // Ollama's files are named by their hash.
  const std::string stated = header.text("general.name");
  model.name = has_extension(name, ".gguf") || stated.empty() ? without_extension(name) : stated;
  model.source = where;
  model.location = where;
  return {std::move(model), first};
}

Model read_stored_config(Store& store, const std::string& name, std::string json,
                         const ReadAs& family) {
  ConfigFiles files{std::move(json)};
  if (name == "config.json")
    files.hf_quant_config_json = store.text("hf_quant_config.json", kMaxConfigBytes);
  const std::string where = store.where(name);
  Model model = blaming(printable(where), [&] { return model_from_config(files, family); });
  model.source = where;
  return model;
}

// Safetensors come first, then GGUF, whose repositories often carry a config.json too.
StoredModel read_store(Store& store, const std::string& quantisation, const ReadAs& family) {
  if (!quantisation.empty())
    return read_gguf_model(store, *choose_gguf(store, quantisation), family);

  std::optional<Model> model = configured_model(store, family);
  if (model && read_exact_weights(store, *model)) return {std::move(*model)};
  if (const auto gguf = choose_gguf(store, "")) return read_gguf_model(store, *gguf, family);
  if (!model) reject_without_model(store);
  return {std::move(*model)};
}

}  // namespace kvplan
