#include "cli/commands.h"
#include "core/errors.h"

namespace kvplan {

Outcome run_explain(const Options&) { reject("not supported yet"); }

}  // namespace kvplan
