#include "sources/file.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>

#include "core/errors.h"
#include "core/text.h"

namespace kvplan {
namespace {

namespace fs = std::filesystem;

struct CloseStream {
  void operator()(std::FILE* stream) const {
    if (stream != stdin) std::fclose(stream);
  }
};
using Stream = std::unique_ptr<std::FILE, CloseStream>;

bool write_all(const fs::path& path, std::string_view content) {
  const Stream stream(std::fopen(path.c_str(), "wb"));
  return stream && std::fwrite(content.data(), 1, content.size(), stream.get()) == content.size() &&
         std::fflush(stream.get()) == 0 && (fsync(fileno(stream.get())) == 0 || errno == EINVAL);
}

}  // namespace

std::string read_text_file(const std::string& path, Bytes limit_bytes) {
  const Stream stream(path == "-" ? stdin : std::fopen(path.c_str(), "rb"));
  std::string text;
  std::array<char, 1 << 14> block;
  while (stream && std::feof(stream.get()) == 0 && std::ferror(stream.get()) == 0) {
    text.append(block.data(), std::fread(block.data(), 1, block.size(), stream.get()));
    if (std::ssize(text) > limit_bytes)
      reject("{} is over the limit of {} for such a file", in_quotes(path),
             format_bytes(limit_bytes));
  }
  if (!stream || std::ferror(stream.get()) != 0)
    reject("cannot read {}: {}", in_quotes(path), std::strerror(errno));
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    reject("{} is saved as UTF-16; save it as UTF-8", in_quotes(path));
  if (text.starts_with("version https://git-lfs"))
    reject("{} is a Git LFS pointer, not the file; run `git lfs pull`", in_quotes(path));
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return text;
}

void write_file(const std::string& path, std::string_view content) {
  std::error_code error;
  const fs::file_status old = fs::status(path, error);
  const auto fail = [&](const std::string& reason) {
    throw UnavailableError(fmt::format("cannot write {}: {}", in_quotes(path), reason));
  };
  if (fs::exists(old) && !fs::is_regular_file(old)) {  // A pipe or a device cannot be replaced.
    if (!write_all(path, content)) fail(std::strerror(errno));
    return;
  }
  const fs::path target = fs::exists(old) ? fs::canonical(path) : fs::path(path);
  const fs::path draft = fmt::format("{}.{}.tmp", target.string(), getpid());
  const bool written = write_all(draft, content);
  if (written && fs::exists(old)) fs::permissions(draft, old.permissions(), error);
  if (written && std::rename(draft.c_str(), target.c_str()) == 0) return;
  const std::string reason = std::strerror(errno);
  fs::remove(draft, error);
  fail(reason);
}

bool path_exists(const std::string& path) {
  std::error_code error;
  return fs::exists(path, error);
}

bool same_file(const std::string& one, const std::string& other) {
  std::error_code error;
  return fs::equivalent(one, other, error);
}

bool is_folder(const std::string& path) {
  std::error_code error;
  return fs::is_directory(path, error);
}

std::vector<std::string> files_in(const std::string& folder) {
  std::error_code error;
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, error))
    names.push_back(entry.path().filename());
  if (error) reject("cannot list {}: {}", in_quotes(folder), error.message());
  std::ranges::sort(names);
  return names;
}

std::string folder_of(const std::string& path) { return fs::path(path).parent_path(); }

std::string path_in(const std::string& folder, const std::string& path) {
  return fs::path(folder) / path;
}

}  // namespace kvplan
