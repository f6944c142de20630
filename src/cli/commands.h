#pragma once

#include <string>

#include "cli/options.h"
#include "sources/catalog.h"

namespace kvplan {

// A command's whole result. Errors are thrown instead, and end as one message on stderr.
struct Outcome {
  std::string output;
  bool holds = true;  // exit 0, or else 1
};

Outcome run_size(const Options& options);
Outcome run_fit(const Options& options);
Outcome run_compare(const Options& options);
Outcome run_plan(const Options& options);
Outcome run_check(const Options& options);
Outcome run_verify(const Options& options);
Outcome run_explain(const Options& options);
Outcome run_list(const Options& options);
Outcome run_import(const Options& options);
Outcome run_generate(const Options& options);

// For `--gpu auto`. Throws UnavailableError without a usable card.
Gpu local_gpu(Catalog& catalog);

}  // namespace kvplan
