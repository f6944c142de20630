#include "sources/checkpoint/model_source.h"

#include <filesystem>

#include "core/errors.h"
#include "core/text.h"
#include "sources/checkpoint/hub_model.h"
#include "sources/checkpoint/hub_settings.h"
#include "sources/config/config.h"
#include "sources/file.h"

namespace kvplan {
namespace {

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

Model load_folder(const std::string& folder, const ReadAs& family) {
  FolderStore store(folder);
  auto [model, gguf] = read_store(store, "", family);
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

  Model model = read_stored_config(store, name, read_text_file(path, kMaxConfigBytes), family);
  const bool generic = name == "config.json" || name == "params.json";
  model.name = generic ? folder_title(folder) : without_extension(name);
  return model;
}

}  // namespace

Model load_model_source(const std::string& source, const std::optional<std::string>& family) {
  if (is_folder(source)) {
    const std::optional<Snapshot> snapshot = snapshot_in(source, {});  // models--owner--name
    return load_folder(snapshot ? snapshot->folder : source, family);
  }
  if (source == "-" || path_exists(source)) return load_file(source, family);
  const std::optional<HubReference> reference = parse_hub_reference(source, hub_endpoint());
  // A mistyped file in a local folder should not be sent to the Hub.
  if (!reference || (!reference->file.empty() && is_folder(source.substr(0, source.find('/')))))
    reject("{}: no such file or folder, and a Hub id has the form owner/name", printable(source));
  return load_hub_model(*reference, family);
}

}  // namespace kvplan
