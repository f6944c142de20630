#include "sources/checkpoint/model_source.h"

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "core/errors.h"
#include "core/text.h"
#include "sources/checkpoint/exact_weights.h"
#include "sources/checkpoint/gguf_model.h"
#include "sources/checkpoint/hub_settings.h"
#include "sources/checkpoint/hub_store.h"
#include "sources/config/config.h"
#include "sources/file.h"

namespace kvplan {
namespace {

using ReadAs = std::optional<std::string>;

constexpr Bytes kMostConfigBytes = 16 * kMiB;
constexpr const char* kConfigName = "config.json";
constexpr const char* kQuantConfigName = "hf_quant_config.json";

// A model, and the GGUF file of its store that it came from, if any.
struct StoredModel {
  Model model;
  std::string gguf;
};

std::string file_name(const std::string& path) { return path.substr(path.rfind('/') + 1); }

std::string without_extension(const std::string& path) {
  const std::string name = file_name(path);
  if (const auto part = parse_part_name(name, ".gguf")) return part->stem;
  const bool known = has_extension(name, ".gguf") || has_extension(name, ".json");
  return known ? name.substr(0, name.rfind('.')) : name;
}

// A snapshot in the Hub cache is named by its commit, which tells a reader nothing.
std::string folder_title(const std::string& folder) {
  std::error_code ignored;
  const std::filesystem::path path = std::filesystem::canonical(path_in(folder, "."), ignored);
  const std::vector<std::string> parts = split(path.string(), '/');
  constexpr std::string_view kPrefix = "models--";
  if (parts.size() < 3 || !parts.end()[-3].starts_with(kPrefix)) return path.filename();
  std::string id = parts.end()[-3].substr(kPrefix.size());
  if (const std::size_t dashes = id.find("--"); dashes != std::string::npos)
    id.replace(dashes, 2, "/");
  return id;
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

Model read_config(const ConfigFiles& files, const std::string& where, const ReadAs& family) {
  Model model = blaming(printable(where), [&] { return model_from_config(files, family); });
  model.source = where;
  return model;
}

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

// Safetensors come first, then GGUF, whose repositories often carry a config.json too.
StoredModel read_store(Store& store, const HubReference& choice, const ReadAs& family) {
  if (!choice.file.empty()) return read_gguf_model(store, choice.file, family);
  if (!choice.quantisation.empty())
    return read_gguf_model(store, *choose_gguf(store, choice.quantisation), family);

  std::optional<Model> model;
  if (std::optional<std::string> config = store.text(kConfigName, kMostConfigBytes)) {
    model = read_config({std::move(*config), store.text(kQuantConfigName, kMostConfigBytes)},
                        store.where(kConfigName), family);
    if (read_exact_weights(store, *model)) return {std::move(*model)};
  }
  if (const auto gguf = choose_gguf(store, "")) return read_gguf_model(store, *gguf, family);
  if (!model)
    reject("{} has neither a config.json nor a GGUF file; {}", printable(store.where("")),
           store.read("adapter_config.json", 0, 1) ? "it is an adapter, so give its base model"
                                                   : "check the name");
  return {std::move(*model)};
}

Model load_folder(const std::string& folder, const ReadAs& family) {
  FolderStore store(folder);
  auto [model, gguf] = read_store(store, {}, family);
  if (gguf.empty()) {
    model.name = folder_title(folder);
    model.location = folder;
  }
  return model;
}

Model load_file(const std::string& path, const ReadAs& family) {
  const std::string folder = folder_of(path);
  const std::string name = file_name(path);
  if (has_extension(name, ".safetensors") || name.ends_with(".safetensors.index.json"))
    return load_folder(folder.empty() ? "." : folder, family);

  FolderStore store(folder);
  const auto start = blaming(printable(path), [&] { return store.read(name, 0, 4); });
  if (has_extension(name, ".gguf") || (start && start->bytes == "GGUF"))
    return read_gguf_model(store, name, family).model;

  ConfigFiles files{read_text_file(path, kMostConfigBytes)};
  if (name == kConfigName)
    files.hf_quant_config_json = store.text(kQuantConfigName, kMostConfigBytes);
  Model model = read_config(files, path, family);
  model.name = name == kConfigName ? folder_title(folder) : without_extension(name);
  return model;
}

Model named_for_hub(StoredModel stored, const HubReference& reference, std::string_view origin) {
  Model model = std::move(stored.model);
  const std::string path = reference.folder + stored.gguf;
  if (stored.gguf.empty()) model.name = reference.id;
  model.hub_ids = {reference.id};
  model.location = stored.gguf.empty() ? reference.id : reference.id + "/" + path;
  model.source = fmt::format("{}{}{} {}", reference.shown(), path.empty() ? "" : "/", path, origin);
  if (reference.revision != "main")
    model.notes.push_back(fmt::format("A launch command must also select revision {}.",
                                      in_quotes(reference.revision)));
  return model;
}

Model load_from_hub(const HubReference& reference, const ReadAs& family) {
  if (hub_offline())
    throw UnavailableError(
        fmt::format("{} is not in the local Hub cache and HF_HUB_OFFLINE is set; unset it, or give "
                    "a local config.json",
                    reference.shown()));
  HubStore store(reference);
  return named_for_hub(read_store(store, reference, family), reference, "on Hugging Face");
}

// A whole snapshot answers without the network. A partial one answers only when the Hub does not.
Model load_hub(const HubReference& reference, const ReadAs& family) {
  const std::optional<std::string> snapshot = cached_snapshot(reference);
  if (!snapshot) return load_from_hub(reference, family);

  std::optional<Model> cached;
  std::string cache_problem;
  try {
    FolderStore store(*snapshot);
    cached = named_for_hub(read_store(store, reference, family), reference, "in the Hub cache");
    if (cached->exact_weights_bytes) return *cached;
  } catch (const InputError& error) {
    cache_problem = error.what();
  }
  try {
    return load_from_hub(reference, family);
  } catch (const UnavailableError& error) {
    if (!cached && hub_offline()) reject("{} (HF_HUB_OFFLINE is set)", cache_problem);
    if (!cached) throw;
    cached->notes.push_back(
        hub_offline() ? "HF_HUB_OFFLINE is set, and the cache lacks the weights' headers."
                      : fmt::format("The weights' headers were not read: {}.", error.what()));
    return *cached;
  }
}

}  // namespace

Model load_model_source(const std::string& source, const std::optional<std::string>& family) {
  if (is_folder(source)) return load_folder(source, family);
  if (source == "-" || path_exists(source)) return load_file(source, family);
  const std::optional<HubReference> reference = parse_hub_reference(source, hub_endpoint());
  // A mistyped file in a local folder should not be sent to the Hub.
  if (!reference || (!reference->file.empty() && is_folder(source.substr(0, source.find('/')))))
    reject("{}: no such file or folder, and a Hub id has the form owner/name", printable(source));
  return load_hub(*reference, family);
}

}  // namespace kvplan
