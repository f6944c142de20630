#include "core/errors.h"
#include "engines/engine.h"

namespace kvplan {

Deployment deploy_vllm(const Query&) { reject("not supported yet"); }

}  // namespace kvplan
