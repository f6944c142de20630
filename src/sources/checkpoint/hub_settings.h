#pragma once

#include <optional>
#include <string>

#include "sources/checkpoint/hub_reference.h"

namespace kvplan {

// The environment variables and files of huggingface_hub, read by its rules.
std::string hub_endpoint();  // without a final '/'
std::string hub_token();     // "" for none
bool hub_offline();

// The folder in the local Hub cache that holds the reference's files, or some of them.
struct Snapshot {
  std::string commit;
  std::string folder;
};
std::optional<Snapshot> cached_snapshot(const HubReference& reference);
std::optional<Snapshot> snapshot_in(const std::string& repository, const HubReference& reference);

bool is_commit_hash(std::string_view text);

}  // namespace kvplan
