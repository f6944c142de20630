#include "sources/checkpoint/store.h"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "core/errors.h"
#include "core/text.h"
#include "sources/file.h"

namespace kvplan {
namespace {

std::optional<Count> part_number(std::string_view digits) {
  if (digits.empty() || digits.size() > 6 ||
      digits.find_first_not_of("0123456789") != std::string_view::npos)
    return std::nullopt;
  return std::stoll(std::string(digits));
}

}  // namespace

std::optional<FilePart> FolderStore::read(const std::string& name, Bytes offset, Bytes length) {
  const std::string path = where(name);
  std::error_code not_a_file;
  const auto size = static_cast<Bytes>(std::filesystem::file_size(path, not_a_file));
  if (not_a_file) return std::nullopt;
  std::string bytes(std::clamp<Bytes>(size - offset, 0, length), '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file.seekg(offset).read(bytes.data(), std::ssize(bytes)))
    reject("cannot be read; check its permissions");
  return FilePart{std::move(bytes), size};
}

std::optional<std::string> FolderStore::text(const std::string& name, Bytes limit_bytes) {
  std::error_code ignored;
  if (std::filesystem::is_symlink(where(name), ignored) && !path_exists(where(name)))
    reject("{} links to a missing file; a Hub cache's snapshots need its blobs folder too",
           printable(where(name)));
  if (!std::filesystem::is_regular_file(where(name), ignored)) return std::nullopt;
  return read_text_file(where(name), limit_bytes);
}

std::vector<std::string> FolderStore::list() {
  namespace fs = std::filesystem;
  const fs::path root = folder_.empty() ? "." : folder_;
  std::vector<std::string> names;
  std::error_code failure;
  fs::recursive_directory_iterator entry(root, fs::directory_options::skip_permission_denied,
                                         failure);
  for (; !failure && entry != fs::recursive_directory_iterator(); entry.increment(failure)) {
    const bool hidden = entry->path().filename().string().starts_with('.');
    if (hidden || entry.depth() > 0) entry.disable_recursion_pending();
    std::error_code broken_link;
    if (!hidden && entry->is_regular_file(broken_link))
      names.push_back(entry->path().lexically_relative(root).string());
  }
  std::ranges::sort(names);
  return names;
}

std::string FolderStore::where(const std::string& name) const {
  return name.empty() ? folder_ : path_in(folder_, name);
}

void FolderStore::for_each(std::size_t count, const std::function<void(std::size_t)>& work) {
  for (std::size_t index = 0; index < count; ++index) work(index);
}

std::optional<PartName> parse_part_name(std::string_view name, std::string_view extension) {
  if (!name.ends_with(extension)) return std::nullopt;
  name.remove_suffix(extension.size());
  constexpr std::string_view kOf = "-of-";
  const std::size_t of = name.rfind(kOf);
  if (of == std::string_view::npos) return std::nullopt;
  const std::size_t dash = name.substr(0, of).rfind('-');
  if (dash == std::string_view::npos) return std::nullopt;
  const auto number = part_number(name.substr(dash + 1, of - dash - 1));
  const auto count = part_number(name.substr(of + kOf.size()));
  if (!number || !count) return std::nullopt;
  return PartName{std::string(name.substr(0, dash)), *number, *count};
}

bool has_extension(std::string_view name, std::string_view extension) {
  return lower_case(name).ends_with(extension);
}

bool stays_inside(std::string_view name) {
  return !name.starts_with('/') && name.find('\0') == std::string_view::npos &&
         fmt::format("/{}/", name).find("/../") == std::string::npos;
}

void reject_lfs_pointer(std::string_view first_bytes) {
  if (first_bytes.starts_with("version https://git-lfs"))
    reject("is a Git LFS pointer, not the weights; run `git lfs pull`, or give the Hub id");
}

void reject_cut_data(std::optional<Bytes> file_bytes, Bytes expected_bytes) {
  if (file_bytes && *file_bytes < expected_bytes)
    reject("is cut short: it has {} of {} bytes; finish the download, or give the Hub id",
           with_commas(*file_bytes), with_commas(expected_bytes));
}

}  // namespace kvplan
