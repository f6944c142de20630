#include <fmt/core.h>

#include "support/catch.h"
#include "support/run_cli.h"
#include "support/temp_folder.h"

namespace kvplan {
namespace {

// 64 GiB for the cache at 128 KiB a token: 64 conversations of 8k.
constexpr std::string_view kTextbookDefaults =
    "defaults: {model: llama-3-8b, engine: ideal, gpu: h100, memory: 80GiB, weights: 16GiB}\n"
    "checks:\n";

class Gate {
 public:
  CliResult run_file(const std::string& text, std::vector<std::string> args = {}) const {
    folder.write("kvplan.yaml", text);
    args.insert(args.begin(), "check");
    return run_cli(args, "", folder.path());
  }
  CliResult run(const std::string& checks, const std::vector<std::string>& args = {}) const {
    return run_file(std::string(kTextbookDefaults) + checks, args);
  }
  TempFolder folder;
};

}  // namespace

TEST_CASE("each requirement passes at its limit and fails just past it") {
  const auto [passing, failing, message] = GENERATE(table<std::string, std::string, std::string>({
      {"conversations: 64", "conversations: 65", "conversations: 64, 65 required; 1 short"},
      {"conversations: 128, context: 4k", "conversations: 128, context: 4097",
       "context: 4,096, 4,097 required; 1 short"},
      {"context: 512k", "context: 513k", "no conversation fits"},
      {"conversations: 48, headroom: 25%", "conversations: 49, headroom: 25%",
       "headroom: 23.4%, 25% required; 1.56% short"},
      // 80 GiB at 3,350 GB/s take 25.6 ms at the least.
      {"tpot: 50ms", "tpot: 24ms", "24 ms allowed"},
  }));
  const Gate gate;
  CHECK(gate.run(fmt::format("- {{name: a, require: {{{}}}}}", passing)).status == 0);
  const CliResult failed = gate.run(fmt::format("- {{name: a, require: {{{}}}}}", failing));
  CHECK(failed.status == 1);
  CHECK_THAT(failed.out, mentions("FAIL  a (kvplan.yaml:3)") && mentions(message));
}

TEST_CASE("a failure lists changes that pass, none of which gives up a requirement") {
  const Gate gate;
  CHECK_THAT(gate.run("- {name: a, require: {conversations: 128}}").out,
             mentions("with --kv-dtype fp8") && mentions("with --context 4096"));
  CHECK_THAT(gate.run("- {name: a, require: {conversations: 128, context: 8k}}").out,
             mentions("with --kv-dtype fp8") && !mentions("--context"));
}

TEST_CASE("a check is judged at the low end of the range") {
  const CliResult fit =
      run_cli({"fit", "llama-3-8b", "--gpu", "l40s", "--context", "1k", "--json"});
  const double low = fit.number("capacity.conversations_low");
  REQUIRE(low < fit.number("capacity.conversations"));
  const auto requiring = [](double count) {
    return Gate().run_file(
        fmt::format("checks: [{{name: a, model: llama-3-8b, gpu: l40s, context: 1k, require: "
                    "{{conversations: {}}}}}]",
                    count));
  };
  CHECK(requiring(low).status == 0);
  CHECK(requiring(low + 1).status == 1);
}

TEST_CASE("a check's paths start from its file, and its requirements add to the defaults'") {
  const Gate gate;
  gate.folder.write("ci/trace.txt", "4096\n");
  gate.folder.write("ci/gate.yaml",
                    "format: 1\n"
                    "defaults: {engine: ideal, kv-pool: 64GiB, require: {headroom: 10%}}\n"
                    "checks:\n"
                    "- {name: a, model: llama-3-8b, lengths: trace.txt, shared-prefix: 2k,\n"
                    "   require: {conversations: 250}}\n");
  const CliResult result = gate.run_file("", {"ci/gate.yaml", "--json"});
  CHECK(result.status == 1);
  CHECK(result.number("checks.0.requirements.0.actual") == 255);  // (64 GiB - 256 MiB) / 256 MiB
  CHECK(result.text("checks.0.requirements.0.passed") == "true");
  CHECK(result.text("checks.0.requirements.1.passed") == "false");
}

TEST_CASE("a gate that could not fail is refused with file and line") {
  const std::string head(kTextbookDefaults);
  const std::string good = "- {name: a, require: {conversations: 1}}\n";
  const auto [text, line, cause] = GENERATE_COPY(table<std::string, int, std::string>({
      {"", 1, "empty"},
      {"# nothing\n", 1, "empty"},
      {"checks: []", 1, "nothing could fail"},
      {"check: []", 1, "did you mean 'checks'"},
      {"format: 2\n" + head + good, 1, "format"},
      {head + "- {name: a}", 3, "requires nothing"},
      {head + "- {name: a, conversations: 5}", 3, "requires nothing"},
      {head + "- name: a\n  require: {}", 4, "empty"},
      {head + "- name: a\n  require:\n    conversation: 5", 5, "did you mean 'conversations'"},
      {head + "- name: a\n  require: {conversations: 0}", 4, "'0'"},
      {head + "- name: a\n  require: {conversations: 1, headroom: 0%}", 4, "requires nothing"},
      {head + "- name: a\n  require: {headroom: 10%}", 3, "needs conversations"},
      {head + "- name: a\n  require: {tpot: 9}\n  require: {tpot: 99}", 5, "require"},
      {head + "- name: a\n  kv_dtype: fp8", 4, "did you mean 'kv-dtype'"},
      {head + "- name: a\n  context: long\n  require: {tpot: 9}", 4, "'long'"},
      {head + "- name: a\n  conversations: 2\n  require: {conversations: 3}", 4, "differs"},
      {head + good + good, 4, "already used on line 3"},
      {"checks: [{name: a, model: llama-3-8b, memory: 80GB, require: {tpot: 9}}]", 1, "bandwidth"},
  }));
  CAPTURE(text);
  const CliResult result = Gate().run_file(text);
  CHECK(result.status == 2);
  CHECK_THAT(result.err, mentions(fmt::format("kvplan.yaml:{}:", line)) && mentions(cause));
}

TEST_CASE("a baseline catches lost capacity and names the line that moved") {
  const Gate gate;
  const std::string a = "- {name: a, require: {conversations: 1}}\n";
  const std::string b = "- {name: b, context: 4k, require: {conversations: 1}}\n";
  const std::string c = "- {name: c, require: {conversations: 1}}\n";
  const std::string heavier = "- {name: a, weights: 20GiB, require: {conversations: 1}}\n";
  REQUIRE(gate.run(a + b, {"--save-baseline", "base.json"}).status == 0);
  const std::string saved = gate.folder.read("base.json");
  const std::vector<std::string> compared = {"--baseline", "base.json"};

  SECTION("the file does not depend on the order of the checks") {
    gate.run(b + a, {"--save-baseline", "base.json"});
    CHECK(gate.folder.read("base.json") == saved);
  }
  SECTION("60 of 64 is a drop of 6.25%") {
    CHECK(gate.run(heavier + b, {"--baseline=base.json", "--max-drop=6.25%"}).status == 0);
    const CliResult result = gate.run(
        heavier + b, {"--baseline=base.json", "--max-drop=6%", "--save-baseline=base.json"});
    CHECK(result.status == 1);
    CHECK_THAT(result.out, mentions("moved: weights, from 16.0 GiB to 20.0 GiB (+4.00 GiB)"));
    CHECK(gate.folder.read("base.json") == saved);
  }
  SECTION("a larger conversation is a line too") {
    const CliResult result =
        gate.run("- {name: b, require: {conversations: 1}}", {"--baseline", "base.json", "--json"});
    CHECK(result.status == 1);
    CHECK(result.text("checks.0.baseline.moved.0.line") == "one conversation");
    CHECK(result.text("checks.0.baseline.changed.0.setting") == "context");
  }
  SECTION("checks may come or go, but a rename does not escape") {
    CHECK(gate.run(a + b + c, compared).status == 0);
    const CliResult fewer = gate.run(a, compared);
    CHECK(fewer.status == 0);
    CHECK_THAT(fewer.out, mentions("'b' is in the baseline but is gone"));
    CHECK(gate.run(a + c, compared).status == 1);
    CHECK(gate.run(c, compared).status == 2);
  }
  SECTION("a comparison that could not fail is refused") {
    CHECK(gate.run(a, {"--baseline=base.json", "--max-drop=100%"}).status == 2);
    CHECK(gate.run(a, {"--max-drop=5%"}).status == 2);
    CHECK(gate.run(a, {"--baseline=missing.json"}).status == 2);
    CHECK(gate.run(a, {"--save-baseline=./kvplan.yaml"}).status == 2);
    const std::string twice = R"({"format": 1,)" + saved.substr(1);
    for (const std::string& text :
         std::vector<std::string>{"", "[]", R"({"format": 2, "checks": []})", "<<<<<<< HEAD", twice,
                                  std::string(1000, '[')}) {
      gate.folder.write("base.json", text);
      CHECK(gate.run(a, compared).status == 2);
    }
  }
}

TEST_CASE("a check's name stays text in every format") {
  const auto [format, escaped] = GENERATE(table<std::string, std::string>({
      {"text", "FAIL  =<b>|\"&,5%\\x0a::x (kvplan.yaml:3)"},
      {"json", R"("name": "=<b>|\"&,5%\n::x")"},
      {"csv", R"("'=<b>|""&,5%\x0a::x",FAIL)"},
      {"markdown", R"(| =\<b\>\|"\&,5%\\x0a::x | FAIL |)"},
      {"junit", R"(name="=&#60;b&#62;|&#34;&#38;,5%\x0a::x" file="kvplan.yaml" line="3")"},
      {"github",
       R"(::error file=kvplan.yaml,line=3,title=kvplan check =<b>|"&%2C5%25\x0a%3A%3Ax::)"},
  }));
  const CliResult result = Gate().run(
      R"(- {name: "=<b>|\"&,5%\n::x", require: {conversations: 65}})", {"--format", format});
  CHECK(result.status == 1);
  CHECK_THAT(result.out, mentions(escaped));
}

TEST_CASE("a required context does not cut a trace short") {
  const Gate gate;
  gate.folder.write("trace.txt", "8192\n");
  CHECK(gate.run("- {name: a, lengths: trace.txt, require: {conversations: 65, context: 1k}}")
            .status == 1);
}

TEST_CASE("a server that is too slow when full is told what to cap") {
  CHECK_THAT(Gate().run("- {name: a, engine: vllm, require: {tpot: 15ms}}").out,
             mentions("passes with --max-num-seqs "));
}

TEST_CASE("a name that is not UTF-8 stays text, and finds its baseline") {
  const Gate gate;
  const std::string check = "- {name: caf\xE9, require: {conversations: 65}}";
  for (const char* format : {"text", "csv", "markdown", "junit", "github"})
    CHECK_THAT(gate.run(check, {"--format", format}).out, mentions("\\xe9") && !mentions("\xE9"));
  gate.run(check, {"--save-baseline", "base.json"});
  CHECK_THAT(gate.run(check, {"--baseline", "base.json"}).out, mentions("baseline: still 64"));
}

}  // namespace kvplan
