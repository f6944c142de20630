#include "cli/commands.h"
#include "core/errors.h"

namespace kvplan {

Outcome run_verify(const Options&) { reject("not supported yet"); }

Gpu local_gpu(Catalog&) { reject("not supported yet"); }

}  // namespace kvplan
