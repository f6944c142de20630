// The command through its real calls to CUDA.
#include "verify/driver/runtime.h"

#include "cli/parse_options.h"
#include "cli/verify_command.h"
#include "core/errors.h"
#include "core/shell.h"
#include "sources/model_preset.h"
#include "support/catch.h"
#include "support/temp_folder.h"
#include "verify/capped_device.h"
#include "verify/tiny_model.h"

namespace kvplan::testing {
namespace {

// As in run_test.cpp: eight conversations of 60 KiB.
Outcome verify_through_cuda() {
  const TempFolder folder;
  const std::string line = folder.write("tiny.yaml", write_model_preset(tiny_model())) +
                           " --engine ideal --memory-fraction 0.9 --context 40 --conversations 1";
  const auto command = std::ranges::find(command_specs(), "verify", &CommandSpec::name);
  return run_verify_on(parse_options(*command, split_shell_words(line)), [] {
    Machine machine = local_machine();
    machine.limits = tiny_limits();
    machine.cards.front().memory = CardInfo::Memory::dedicated;  // Even if the tests run on WSL.
    return machine;
  });
}

void check_card_given_back() {
  CAPTURE(runtime.misuse);
  CHECK(runtime.misuse.empty());
  CHECK(runtime.blocks.empty());
  CHECK(runtime.handles == 0);
  CHECK_FALSE(runtime.open);
}

TEST_CASE("A run through CUDA keeps to its rules and gives the card back") {
  runtime = {};
  const Outcome outcome = verify_through_cuda();
  CHECK(outcome.holds);
  CHECK_THAT(outcome.output, mentions("Verified: 8 conversations") && mentions("Stand-in") &&
                                 mentions("float64") && mentions("1,024 GB/s"));
  check_card_given_back();
}

TEST_CASE("CUDA running out of memory is a count, and leaves no error behind") {
  runtime = {.compute_capability = 75, .withheld_bytes = 200 << 10};
  CHECK_THAT(verify_through_cuda().output, mentions("Not verified: 6 conversations"));
  CHECK(runtime.last_error == cudaSuccess);
  check_card_given_back();
}

TEST_CASE("A lasting fault in any CUDA call ends as a card that is unavailable") {
  runtime = {.compute_capability = 75};
  verify_through_cuda();
  const std::set<std::string> calls = runtime.calls;
  CHECK(calls.size() == 18);
  for (const std::string& call : calls) {
    INFO(call);
    runtime = {.compute_capability = 75, .failing_call = call};
    CHECK_THROWS_AS(verify_through_cuda(), UnavailableError);
    check_card_given_back();
  }
}

TEST_CASE("CUDA's ways of not starting each get their own message") {
  const auto [call, failure, driver, cause] =
      GENERATE(table<std::string, cudaError_t, int, std::string>({
          {"count", cudaErrorInsufficientDriver, 0, "no NVIDIA driver"},
          {"count", cudaErrorStubLibrary, 13000, "no NVIDIA driver"},
          {"count", cudaErrorInsufficientDriver, 11080, "up to 11.8"},
          {"count", cudaErrorNoDevice, 13000, "sees no GPU"},
          {"open", cudaErrorDevicesUnavailable, 13000, "other work is using"},
      }));
  runtime = {.driver_version = driver, .failing_call = call, .failure = failure};
  CHECK_THROWS_WITH(verify_through_cuda(), mentions(cause));
}

}  // namespace
}  // namespace kvplan::testing
