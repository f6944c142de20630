#include "sources/catalog.h"

#include <algorithm>

#include "core/text.h"
#include "sources/checkpoint/model_source.h"
#include "sources/embedded.h"
#include "sources/engine_preset.h"
#include "sources/file.h"
#include "sources/gpu_preset.h"
#include "sources/model_preset.h"
#include "sources/trace.h"

namespace kvplan {
namespace {

bool is_yaml_name(const std::string& path) {
  const std::string name = lower_case(path);
  return name.ends_with(".yaml") || name.ends_with(".yml");
}

// "RTX 4090" and "Llama_3_8B" name presets too.
std::string preset_key(std::string_view typed) {
  std::string key = lower_case(trimmed(typed));
  std::ranges::replace(key, ' ', '-');
  std::ranges::replace(key, '_', '-');
  return key;
}

bool mentions_hub_id(std::string_view preset_text, const std::string& hub_id) {
  const std::size_t start = std::min(preset_text.find("\nhub:"), preset_text.size());
  const std::string_view ids = preset_text.substr(start, preset_text.find(']', start) - start);
  return lower_case(ids).find(hub_id) != std::string::npos;
}

std::shared_ptr<const Model> located_at(const Model& model, const std::string& hub_id) {
  for (const std::string& id : model.hub_ids) {
    if (lower_case(id) != hub_id) continue;
    auto found = std::make_shared<Model>(model);
    found->location = id;
    return found;
  }
  return nullptr;
}

template <typename Presets>
std::vector<std::string> names_with(std::string_view folder, const Presets& user_presets) {
  std::vector<std::string> names = embedded_names(folder);
  for (const auto& [name, preset] : user_presets)
    if (!find_embedded(folder, name)) names.push_back(name);
  std::ranges::sort(names);
  return names;
}

template <typename Cache, typename Load>
auto cached(Cache& cache, const std::string& key, const Load& load) {
  const auto found = cache.find(key);
  return found != cache.end() ? found->second : cache.emplace(key, load()).first->second;
}

}  // namespace

Catalog::Catalog(const std::vector<std::string>& preset_paths) {
  const auto add = [&](const std::string& path) {
    const Yaml document = read_yaml_file(path);
    const std::string key = preset_key(document.at("name").text());
    const bool added =
        document.find("memory")
            ? user_gpus_.emplace(key, read_gpu_preset(document)).second
            : user_models_.emplace(key, std::make_shared<Model>(read_model_preset(document)))
                  .second;
    if (!added) document.at("name").fail("another of your presets has this name");
  };
  for (const std::string& place : preset_paths) {
    if (!is_folder(place)) {
      add(place);
      continue;
    }
    for (const std::string& name : files_in(place))
      if (is_yaml_name(name) && !name.starts_with('.')) add(path_in(place, name));
  }
}

std::shared_ptr<const Model> Catalog::find_model_preset(const std::string& name) const {
  const std::string key = preset_key(name);
  if (const auto found = user_models_.find(key); found != user_models_.end()) return found->second;
  if (const EmbeddedPreset* preset = find_embedded("models", key))
    return std::make_shared<Model>(read_model_preset(preset->parsed()));
  if (name.find('/') == std::string::npos) return nullptr;

  const std::string hub_id = lower_case(name);
  for (const auto& [ignored, model] : user_models_)
    if (auto found = located_at(*model, hub_id)) return found;
  for (const EmbeddedPreset& preset : embedded_presets()) {
    if (preset.folder != "models" || !mentions_hub_id(preset.text, hub_id)) continue;
    if (auto found = located_at(read_model_preset(preset.parsed()), hub_id)) return found;
  }
  return nullptr;
}

std::shared_ptr<const Model> Catalog::model(const std::string& source, const std::string& folder,
                                            const std::optional<std::string>& family) {
  const std::string path = source == "-" ? source : path_in(folder, source);
  return cached(models_, path + '\n' + family.value_or(""), [&]() -> std::shared_ptr<const Model> {
    const bool local = source == "-" || (!source.empty() && path_exists(path));
    if (is_yaml_name(source))
      return std::make_shared<Model>(read_model_preset(read_yaml_file(path)));
    if (auto preset = local || family ? nullptr : find_model_preset(source)) return preset;
    const bool file_name =
        lower_case(source).ends_with(".json") || lower_case(source).ends_with(".gguf");
    if (!local && !file_name && source.find('/') == std::string::npos)
      reject("{} is not a {}, a file or a Hugging Face id (see `kvplan list models`){}",
             in_quotes(source), family ? "config for --as to read" : "model preset",
             did_you_mean(source, model_names()));
    auto model = std::make_shared<Model>(load_model_source(local ? path : source, family));
    blaming(printable(source), [&] { validate(*model); });
    return model;
  });
}

Gpu Catalog::gpu(const std::string& name_or_file, const std::string& folder) {
  const std::string path = path_in(folder, name_or_file);
  return cached(gpus_, path, [&] {
    const std::string key = preset_key(name_or_file);
    if (const auto found = user_gpus_.find(key); found != user_gpus_.end()) return found->second;
    if (const EmbeddedPreset* preset = find_embedded("gpus", key))
      return read_gpu_preset(preset->parsed());
    if (is_yaml_name(path) || (path_exists(path) && !is_folder(path)))
      return read_gpu_preset(read_yaml_file(path));
    reject("{} is not a GPU preset or a file (see `kvplan list gpus`, or give --memory){}",
           in_quotes(name_or_file), did_you_mean(key, gpu_names()));
  });
}

std::shared_ptr<const EngineRules> Catalog::engine(const std::string& name_at_version) {
  return cached(engines_, name_at_version,
                [&] { return std::make_shared<EngineRules>(read_engine_rules(name_at_version)); });
}

std::shared_ptr<const Lengths> Catalog::lengths(const std::string& path) {
  return cached(lengths_, path, [&] { return std::make_shared<Lengths>(read_lengths(path)); });
}

std::vector<std::string> Catalog::model_names() const { return names_with("models", user_models_); }
std::vector<std::string> Catalog::gpu_names() const { return names_with("gpus", user_gpus_); }

}  // namespace kvplan
