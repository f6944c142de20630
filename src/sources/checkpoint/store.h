#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/units.h"

namespace kvplan {

struct FilePart {
  std::string bytes;                // fewer than were asked for only at the end of the file
  std::optional<Bytes> file_bytes;  // a server need not tell
};

// The files of one model, on disk or on the Hub. Names are relative, and absent files give nothing.
class Store {
 public:
  virtual ~Store() = default;

  virtual std::optional<FilePart> read(const std::string& name, Bytes offset, Bytes length) = 0;
  virtual std::optional<std::string> text(const std::string& name, Bytes limit_bytes) = 0;
  virtual std::vector<std::string> list() = 0;                   // sorted, subfolders included
  virtual std::string where(const std::string& name) const = 0;  // for messages; "" is the model

  // Calls `work` for each index below `count`, from several threads where waiting dominates.
  virtual void for_each(std::size_t count, const std::function<void(std::size_t)>& work) = 0;
};

class FolderStore final : public Store {
 public:
  explicit FolderStore(std::string folder) : folder_(std::move(folder)) {}

  std::optional<FilePart> read(const std::string& name, Bytes offset, Bytes length) override;
  std::optional<std::string> text(const std::string& name, Bytes limit_bytes) override;
  std::vector<std::string> list() override;
  std::string where(const std::string& name) const override;
  void for_each(std::size_t count, const std::function<void(std::size_t)>& work) override;

 private:
  std::string folder_;
};

// "<stem>-00002-of-00005<extension>", as safetensors shards and GGUF parts are named.
struct PartName {
  std::string stem;
  Count number = 0;
  Count count = 0;
};
std::optional<PartName> parse_part_name(std::string_view name, std::string_view extension);

bool has_extension(std::string_view name, std::string_view extension);  // in any letter case

// Whether a name that another file or a server gave stays inside the model's folder.
bool stays_inside(std::string_view name);

// Each throws InputError where a file was not downloaded whole.
void reject_lfs_pointer(std::string_view first_bytes);
void reject_cut_data(std::optional<Bytes> file_bytes, Bytes expected_bytes);

}  // namespace kvplan
