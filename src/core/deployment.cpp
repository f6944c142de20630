#include "core/deployment.h"

namespace kvplan {

Bytes Ledger::overhead_bytes() const {
  Bytes bytes = 0;
  for (const Line& line : overhead) bytes = plus(bytes, line.bytes);
  return bytes;
}

}  // namespace kvplan
