#include "sources/checkpoint/model_source.h"

#include "sources/config/config.h"
#include "sources/file.h"

namespace kvplan {

Model load_model_source(const std::string& source, const std::optional<std::string>& family) {
  Model model = model_from_config({read_text_file(source, 16 * kMiB)}, family);
  model.name = source.substr(source.rfind('/') + 1);
  return model;
}

}  // namespace kvplan
