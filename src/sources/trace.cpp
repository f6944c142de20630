#include "sources/trace.h"
#include "core/errors.h"

namespace kvplan {

Lengths read_lengths(const std::string&) { reject("not supported yet"); }

}  // namespace kvplan
