#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace kvplan {

struct HubReference {
  std::string id;  // "Qwen/Qwen3-8B"
  std::string revision = "main";
  std::string folder;        // inside the repository; "" or ending in '/'
  std::string file;          // a GGUF file in that folder, if one was named
  std::string quantisation;  // picks a GGUF file, as in llama.cpp's id:Q4_K_M

  std::string shown() const;  // "id" or "id@revision"
  bool operator==(const HubReference&) const = default;
};

// Reads id[@revision][:quantisation], id/file.gguf, or the address of a repository, folder or file
// on the Hub or at `endpoint`. Nothing for text that is more like a path; throws InputError for any
// other address.
std::optional<HubReference> parse_hub_reference(std::string_view text, std::string_view endpoint);

// For a part of an address. A revision's slashes are escaped; a path's are not.
std::string url_escaped(std::string_view text, bool keep_slashes);

}  // namespace kvplan
