#include "sources/config/config.h"
#include "core/errors.h"

namespace kvplan {

Model model_from_config(const ConfigFiles&, const std::optional<std::string>&) {
  reject("not supported yet");
}

}  // namespace kvplan
