#include "core/errors.h"
#include "engines/engine.h"

namespace kvplan {

Deployment deploy_sglang(const Query&) { reject("not supported yet"); }

}  // namespace kvplan
