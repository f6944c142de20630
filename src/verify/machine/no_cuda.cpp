#include "core/errors.h"
#include "verify/device.h"

namespace kvplan {

Machine local_machine() {
  throw UnavailableError(
      "this build of kvplan has no CUDA support; install the CUDA Toolkit and build again in a "
      "fresh build folder");
}

}  // namespace kvplan
