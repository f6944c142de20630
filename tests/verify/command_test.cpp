// The command, from its words to its report.
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

#include "cli/parse_options.h"
#include "cli/verify_command.h"
#include "cli/verify_terminal.h"
#include "core/shell.h"
#include "core/text.h"
#include "sources/model_preset.h"
#include "support/catch.h"
#include "support/run_cli.h"
#include "support/temp_folder.h"
#include "verify/capped_device.h"
#include "verify/tiny_model.h"

namespace kvplan::testing {
namespace {

struct Node {
  TempFolder folder;
  std::vector<CappedCard> cards{tiny_card()};
  Limits limits = tiny_limits();
  // As in run_test.cpp: eight conversations of 60 KiB.
  std::string tiny = folder.write("tiny.yaml", write_model_preset(tiny_model())) +
                     " --engine ideal --memory-fraction 0.9 --context 40 ";

  CliResult run(const std::string& line) {
    Machine machine{.open = [&](const CardInfo& card) { return open_capped(cards[card.number]); },
                    .limits = limits};
    for (CappedCard& card : cards) {
      card.info.number = static_cast<int>(machine.cards.size());
      machine.cards.push_back(card.info);
    }
    const auto command = std::ranges::find(command_specs(), "verify", &CommandSpec::name);
    const Outcome outcome =
        run_verify_on(parse_options(*command, split_shell_words(line)), [&] { return machine; });
    return {outcome.holds ? 0 : 1, outcome.output};
  }

  void use_old_cards(std::size_t count) {  // They are quick to emulate.
    cards.assign(count, tiny_card());
    for (CappedCard& card : cards) card.info.compute_capability = 75;
  }
};

std::string unfolded(std::string text) {
  std::ranges::replace(text, '\n', ' ');
  std::vector<std::string> words = split(text, ' ');
  std::erase(words, "");
  return join(words, " ");
}

TEST_CASE_METHOD(Node, "The text report sets what was measured beside the plan") {
  const CliResult result = run(tiny + "--conversations 2");
  CHECK(result.status == 0);
  CHECK(result.out.starts_with(
      "Verified: 8 conversations of 40 tokens fit on GPU 0 (as predicted)\n"));
  for (const char* phrase :
       {"GPU 0: Test card on node-1", "reserved at their known size", "measured: 8 conversations",
        "read ceiling 576 KiB 0.001 800 100%", "GQA 4/2 x 64 120 KiB 0.000 500 62%",
        "A step for 2 conversations", "65% of the bytes are cache",
        "80% of the card's peak of 1,000 GB/s", "of float64 on 16 sampled rows"})
    CHECK_THAT(unfolded(result.out), mentions(phrase));
  for (const std::string& line : split(result.out, '\n')) CHECK(line.size() <= 80);
}

TEST_CASE_METHOD(Node, "The JSON report has `measured` beside the fit objects") {
  const CliResult result = run(tiny + "--conversations 2 --json");
  CHECK(result.number("schema") == 1);
  CHECK(result.number("capacity.conversations_by_memory") == 8);
  CHECK(result.number("measured.conversations") == 8);
  CHECK(result.number("measured.bandwidth_gb_s") == Approx(500));
  CHECK(result.number("measured.read_ceiling_gb_s") == Approx(800));
  CHECK(result.number("measured.step_ms") == Approx(120 * 1024 / 500e6 + 64 * 1024 / 800e6));
  CHECK(result.number("measured.max_error") <= 5e-3);
  CHECK(result.text("measured.timings.parts.0.method") == "attention");
  CHECK(result.text("device.host") == "node-1");
  CHECK(result.text("verified") == "true");
}

TEST_CASE_METHOD(Node, "After a NaN no report shows a speed, and none is saved") {
  cards[0].after_attention = [](const auto&, const auto& buffers) {
    *static_cast<std::uint16_t*>(buffers.outputs) = 0x7fc0;
  };
  const CliResult json = run(tiny + "--conversations 1 --json --save " + folder.path("card.yaml"));
  CHECK(json.status == 1);
  for (const char* field : {"bandwidth_gb_s", "read_ceiling_gb_s", "step_ms", "timings"})
    CHECK(json.text(std::string("measured.") + field) == "null");
  CHECK(folder.read("card.yaml").empty());
  const CliResult text = run(tiny + "--conversations 1");
  CHECK(text.out.starts_with("Not verified"));
  CHECK_THAT(text.out, mentions("not a number") && !mentions("GB/s"));
}

TEST_CASE_METHOD(Node, "Llama 3 8B fills an 80 GB card under the default engine and limits") {
  cards = {sparse_h100()};
  limits = {.min_samples = 1, .max_samples = 1};
  const CliResult result = run("llama-3-8b --tp 4 --pp 8 --context 64 --conversations 2 --json");
  INFO(result.out);
  CHECK(result.status == 0);
  CHECK(result.text("hardware.name") == "h100");
  CHECK(result.number("measured.conversations") ==
        result.number("capacity.conversations_by_memory"));
  CHECK(result.number("measured.max_error") <= 5e-3);
  CHECK(cards[0].highest_position > std::uint64_t{1} << 33);  // past 2^32 elements
  CHECK(cards[0].refusals == 0);
}

TEST_CASE_METHOD(Node, "A list of variants gives a row each") {
  use_old_cards(1);
  const CliResult result = run(tiny + "--attention mha,gqa:2,mqa --weights 64KiB --json");
  REQUIRE(result.size("rows") == 3);
  CHECK(result.number("rows.0.measured.conversations") == 4);
  CHECK(result.number("rows.1.measured.conversations") == 8);
  CHECK(result.number("rows.2.measured.conversations") == 17);
  CHECK(result.text("rows.2.attention") == "mqa");
  CHECK(result.text("rows.2.measured.bandwidth_gb_s") == "null");
  CHECK(result.text("rows.2.measured.timings.parts.0.method") == "plain read");
  const std::string csv = run(tiny + "--attention mha,mqa --weights 64KiB --format csv").out;
  CHECK_THAT(csv, mentions("GPU,attention,context,predicted,measured,") &&
                      mentions("\n0,mqa,40,17,17,,800,3,"));
}

TEST_CASE_METHOD(Node, "One slow or busy card fails the node without hiding the others") {
  use_old_cards(3);
  cards[0].read_gb_s = 930;
  cards[2].others_bytes = 300 * kKiB;
  const CliResult result = run(tiny + "--device all --min-bandwidth 90%");
  CHECK(result.status == 1);
  for (const char* phrase :
       {"1 of 3 verified on node-1", "GPU 1: A pure read at 800 GB/s is below the 900",
        "GPU 2: Not measured: other work is using the card"})
    CHECK_THAT(unfolded(result.out), mentions(phrase));
  CHECK(cards[2].peak_bytes == 0);
  CHECK(run(tiny + "--device all --json").text("rows.2.measured") == "null");
  CHECK_THROWS_AS(run(tiny + "--device 2"), UnavailableError);
  CHECK_THROWS_WITH(run(tiny + "--device 3"), mentions("there is no GPU 3"));

  const CliResult shared = run(tiny + "--device 2 --memory 300KiB --json");
  CHECK(shared.status == 0);
  CHECK(shared.number("measured.conversations") == 3);
  CHECK(cards[2].peak_bytes <= 300 * kKiB);
}

TEST_CASE_METHOD(Node, "A saved card is read back by --gpu") {
  use_old_cards(1);
  CHECK(run(tiny + "--memory 500KiB --save " + folder.path("card.yaml")).status == 0);
  const CliResult fit =
      run_shell("kvplan fit " + tiny + "--json --gpu " + folder.path("card.yaml"));
  CHECK(fit.number("memory.total_bytes") == 640 * kKiB);
  CHECK(fit.number("hardware.measured_bandwidth_gb_s") == 800);
  CHECK(fit.number("capacity.conversations") == 8);
}

TEST_CASE_METHOD(Node, "A plan that does not fit exits 1 with its report") {
  use_old_cards(1);
  const CliResult too_many = run(tiny + "--conversations 9 --json");
  CHECK(too_many.status == 1);
  CHECK(too_many.number("measured.conversations") == 8);
  cards[0].peak_bytes = 0;
  const CliResult too_large = run("llama-3-8b");
  CHECK(too_large.status == 1);
  CHECK_THAT(too_large.out, mentions("Nothing was measured") && mentions("weights"));
  CHECK(cards[0].peak_bytes == 0);
}

TEST_CASE("The product refuses bad input before it looks for a card") {
  const auto [arguments, cause] = GENERATE(table<std::string, std::string>({
      {"llama-3-9b", "llama-3-8b"},
      {"llama-3-8b --device first", "--device"},
      {"llama-3-8b --device=-1", "counted from 0"},
      {"llama-3-8b --min-bandwidth 90", "90%"},
      {"llama-3-8b --gpu h100", "the card in this machine"},
      {"llama-3-8b --attention mha,gqa:5", "--attention"},
      {"llama-3-8b --device all --save card.yaml", "--device N"},
      {"llama-3-8b --save no/such/card.yaml", "--save"},
  }));
  const CliResult result = run_shell("CUDA_VISIBLE_DEVICES= kvplan verify " + arguments);
  CHECK(result.status == 2);
  CHECK_THAT(result.err, mentions(cause));
}

TEST_CASE("Without a card the product exits 3 and prints no figure") {
  for (const std::string command : {"verify llama-3-8b --json", "fit llama-3-8b --gpu auto"}) {
    const CliResult result = run_shell("CUDA_VISIBLE_DEVICES= kvplan " + command);
    CHECK(result.status == 3);
    CHECK(result.out.empty());
    CHECK_THAT(result.err, mentions("no CUDA support") || mentions("NVIDIA driver"));
  }
}

Node* interrupted_node = nullptr;
Bytes used_when_signalled = -1;

TEST_CASE_METHOD(Node, "Ctrl-C frees the card before the signal takes its course") {
  interrupted_node = this;
  const auto previous =
      std::signal(SIGINT, [](int) { used_when_signalled = interrupted_node->cards[0].used_bytes; });
  cards[0].after_fill = [](const std::byte*, Bytes) { std::raise(SIGINT); };
  CHECK_THROWS_WITH(run(tiny), "interrupted");
  std::signal(SIGINT, previous);
  CHECK(cards[0].peak_bytes > 0);
  CHECK(used_when_signalled == 0);
}

TEST_CASE("Progress shows on a terminal and nowhere else") {
  const auto shown_on = [](int reader, int writer) {
    std::FILE* stream = fdopen(writer, "w");
    VerifyTerminal(stream).show("filling", 0.5);
    std::fclose(stream);
    std::string text;
    for (char c = 0; read(reader, &c, 1) == 1;) text += c;
    close(reader);
    return text;
  };
  const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
  REQUIRE(unlockpt(terminal) == 0);
  CHECK(shown_on(terminal, open(ptsname(terminal), O_WRONLY | O_NOCTTY)) ==
        "\r\rfilling 50%\r           \r");
  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0);
  CHECK(shown_on(ends[0], ends[1]).empty());
}

}  // namespace
}  // namespace kvplan::testing
