#include "sources/checkpoint/hub_model.h"

#include "core/errors.h"
#include "core/text.h"
#include "sources/checkpoint/hub_settings.h"
#include "sources/checkpoint/hub_store.h"

namespace kvplan {
namespace {

Model read_repository(Store& store, const HubReference& reference, const ReadAs& family,
                      std::string_view origin) {
  StoredModel stored = reference.file.empty() ? read_store(store, reference.quantisation, family)
                                              : read_gguf_model(store, reference.file, family);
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
  return read_repository(store, reference, family, "on Hugging Face");
}

// Engines fetch the newest commit of a branch, so an older one in the cache may be another model.
bool is_current(const Snapshot& snapshot, const HubReference& reference, Model& cached) {
  if (hub_offline() || is_commit_hash(reference.revision)) return true;
  const std::optional<std::string> commit = HubStore(reference).current_commit();
  if (!commit)
    cached.notes.push_back(
        fmt::format("The Hub did not say whether the cached commit, {}, is still the newest; set "
                    "HF_HUB_OFFLINE=1 not to ask.",
                    printable(snapshot.commit.substr(0, 8))));
  return commit.value_or(snapshot.commit) == snapshot.commit;
}

}  // namespace

Model load_hub_model(const HubReference& reference, const ReadAs& family) {
  const std::optional<Snapshot> snapshot = cached_snapshot(reference);
  if (!snapshot) return load_from_hub(reference, family);

  std::optional<Model> cached;
  std::string cache_problem;
  try {
    FolderStore store(snapshot->folder);
    cached = read_repository(store, reference, family, "in the Hub cache");
  } catch (const InputError& error) {
    cache_problem = error.what();
  }
  if (cached && cached->exact_weights_bytes)
    return is_current(*snapshot, reference, *cached) ? *cached : load_from_hub(reference, family);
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

}  // namespace kvplan
