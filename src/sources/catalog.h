#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/query.h"

namespace kvplan {

// Finds models, GPUs, engines and traces by what users type, and reads each only once.
// Relative paths are taken from `folder`.
class Catalog {
 public:
  // Preset files, or folders of them, which take precedence over the built-in ones.
  explicit Catalog(const std::vector<std::string>& preset_paths = {});

  std::shared_ptr<const Model> model(const std::string& source, const std::string& folder = "",
                                     const std::optional<std::string>& family = std::nullopt);
  Gpu gpu(const std::string& name_or_file, const std::string& folder = "");
  std::shared_ptr<const EngineRules> engine(const std::string& name_at_version);
  std::shared_ptr<const Lengths> lengths(const std::string& path);

  // By name or Hub id; null where there is none.
  std::shared_ptr<const Model> find_model_preset(const std::string& name) const;
  std::vector<std::string> model_names() const;
  std::vector<std::string> gpu_names() const;

 private:
  std::map<std::string, std::shared_ptr<const Model>> user_models_;
  std::map<std::string, Gpu> user_gpus_;
  std::map<std::string, std::shared_ptr<const Model>> models_;
  std::map<std::string, Gpu> gpus_;
  std::map<std::string, std::shared_ptr<const EngineRules>> engines_;
  std::map<std::string, std::shared_ptr<const Lengths>> lengths_;
};

}  // namespace kvplan
