#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/units.h"

namespace kvplan {

// A whole text file without its UTF-8 byte-order mark; "-" is standard input. Throws InputError,
// naming the path, when it is missing, over the limit, UTF-16 or a Git LFS pointer.
std::string read_text_file(const std::string& path, Bytes limit_bytes);

// Replaces the file whole or not at all. Throws UnavailableError.
void write_file(const std::string& path, std::string_view content);

bool path_exists(const std::string& path);
bool same_file(const std::string& one, const std::string& other);
bool is_folder(const std::string& path);
std::vector<std::string> files_in(const std::string& folder);             // names, sorted
std::string folder_of(const std::string& path);                           // "" for a bare name
std::string path_in(const std::string& folder, const std::string& path);  // absolute ones stay

}  // namespace kvplan
