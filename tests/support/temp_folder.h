#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>

namespace kvplan {

// An empty folder, removed with all it holds.
class TempFolder {
 public:
  TempFolder() {
    if (!mkdtemp(root_.data())) throw std::runtime_error("cannot make " + root_);
  }
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(root_, ignored);
  }

  std::string path(const std::string& name = "") const {
    return name.empty() ? root_ : root_ + '/' + name;
  }

  // Makes the folders on the way, and returns the file's path.
  std::string write(const std::string& name, const std::string& content) const {
    std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
    std::ofstream(path(name), std::ios::binary) << content;
    return path(name);
  }

  std::string read(const std::string& name) const {
    std::ostringstream content;
    content << std::ifstream(path(name), std::ios::binary).rdbuf();
    return content.str();
  }

 private:
  std::string root_ = std::filesystem::temp_directory_path() / "kvplan-test-XXXXXX";
};

}  // namespace kvplan
