#include "core/shell.h"
#include "core/text.h"
#include "support/catch.h"
#include "support/run_cli.h"
#include "support/temp_folder.h"

namespace kvplan {

TEST_CASE("DeepSeek-V2's published saving needs its 6-bit cache") {
  const auto token = [](const std::string& model) {
    return run_shell("kvplan size --json " + model).number("cache.bytes_per_token");
  };
  const double baseline = token("deepseek-67b");
  CHECK(1 - token("deepseek-v2 --kv-dtype 6bit") / baseline == Approx(0.933).margin(0.0005));
  CHECK(1 - token("deepseek-v2") / baseline == Approx(0.822).margin(0.0005));
}

TEST_CASE("text and JSON agree, and the ledger adds up") {
  const std::string query =
      GENERATE("llama-3-8b --gpu h100", "mistral-7b-v0.1 --gpu l40s --context 32k --engine sglang",
               "deepseek-v3 --gpu h200 --tp 8", "falcon-7b --memory 24GB --engine ideal");
  const CliResult json = run_shell("kvplan fit --json " + query);
  const CliResult text = run_shell("kvplan fit " + query);
  CHECK(text.status == 0);
  CHECK(text.err.empty());
  CHECK(text.out.starts_with(
      counted(rounded(json.number("capacity.conversations")), "conversation")));
  CHECK_THAT(text.out, mentions(format_gib(rounded(json.number("memory.kv_pool_bytes")))));
  CHECK(json.number("schema") == 1);
  CHECK(json.number("memory.budget_bytes") == json.number("memory.weights_bytes") +
                                                  json.number("memory.overhead_bytes") +
                                                  json.number("memory.kv_pool_bytes"));
}

TEST_CASE("a no exits 1 with the full report, and each change gives what it promises") {
  const auto [question, context, needed] = GENERATE(table<std::string, std::string, std::string>({
      {"llama-3-8b --conversations 62", "8k", "--weight-dtype"},
      {"llama-3-8b --conversations 62 --weights 16GiB", "8k", "--kv-dtype fp8"},
      {"llama-3-8b --conversations 2000", "1k", " and --max-num-seqs 2000 in --engine-args"},
      {"llama-3-70b --conversations 1", "32k", " and --context 8192"},
      {"llama-3-70b --conversations 900", "8k", " --dp "},
  }));
  const std::string base = "kvplan fit --gpu h100 --json " + question + ' ';
  const CliResult no = run_shell(base + "--context " + context);
  CHECK(no.status == 1);
  CHECK(no.text("fits") == "false");
  CHECK_THAT(no.text("changes"), mentions(needed));
  for (std::size_t i = 0; i < no.size("changes"); ++i) {
    const std::string path = "changes." + std::to_string(i);
    std::string change = no.text(path + ".options");
    if (const std::size_t joint = change.find(" and "); joint != std::string::npos)
      change.replace(joint, 5, change.ends_with("--engine-args") ? " --engine-args '" : " ");
    if (change.ends_with("--engine-args")) change.replace(change.rfind(" in "), 17, "'");
    if (change.find("--context") == std::string::npos) change += " --context " + context;
    CAPTURE(question, change);
    const CliResult yes = run_shell(base + change);
    REQUIRE(yes.status == 0);
    CHECK(yes.number("capacity.conversations") == no.number(path + ".conversations"));
  }
}

TEST_CASE("a no names the limit that is really in the way") {
  CHECK_THAT(run_shell("kvplan fit llama-3-8b --gpu h100 --conversations 5000").out,
             mentions("limited by --max-num-seqs"));
  CHECK_THAT(run_shell("kvplan fit llama-3.1-8b --gpu l4 --context 4k --engine-args "
                       "'--max-model-len 131072'")
                 .out,
             mentions("--max-model-len 4096 in --engine-args"));
  CHECK_THAT(run_shell("kvplan plan llama-3-8b --gpu l4 --conversations 9 --tpot 0.1").out,
             mentions("of 8,192 tokens") && mentions("The quickest seen"));
}

TEST_CASE("the models as CSV have plain numbers") {
  CHECK_THAT(run_shell("kvplan list models --format csv").out,
             mentions("\nllama-3-8b,8030261248,131072,GQA-8\n"));
}

TEST_CASE("a config can come on standard input") {
  const CliResult result = run_shell(
      "kvplan size - --json",
      R"({"model_type": "llama", "num_hidden_layers": 2, "hidden_size": 256, "vocab_size": 99,
          "num_attention_heads": 4, "intermediate_size": 512, "max_position_embeddings": 64})");
  CHECK(result.number("cache.bytes_per_token") == 2 * 2 * 256 * 2);
}

TEST_CASE("a change to a pasted flag is in that flag's own meaning") {
  const std::string base = "kvplan fit llama-3.1-8b --gpu rtx-4090 --engine llama.cpp --json ";
  const std::string change =
      run_shell(base + "--engine-args '-c 327680 -np 6'").text("changes.0.options");
  REQUIRE(change.starts_with("-c "));
  const Tokens total = parse_tokens(split(change, ' ')[1]);
  const auto status_at = [&](Tokens tokens) {
    return run_shell(base + "--engine-args '-np 6 -c " + std::to_string(tokens) + "'").status;
  };
  CHECK(status_at(total) == 0);
  CHECK(status_at(total + 1) == 1);
}

TEST_CASE("compare crosses its lists, the first varying slowest") {
  const CliResult result = run_shell(
      "kvplan compare llama-3-8b,llama-2-7b --engine ideal --kv-pool 64GiB --context 2k,4k --json");
  REQUIRE(result.size("rows") == 4);
  CHECK(result.number("rows.1.capacity.conversations") == 128);
  CHECK(result.number("rows.2.capacity.conversations") == 64);
  CHECK(result.number("rows.0.cache.mha_factor") == 4);
  CHECK(result.text("rows.0.speed.expected_ms") == "null");
}

TEST_CASE("an imported preset gives its source's answers") {
  const TempFolder folder;
  const std::string shape = "deepseek-v2 --attention gqa:8 --weight-dtype fp8";
  REQUIRE(run_shell("kvplan import " + shape + " --name 'a: b' --save m.yaml", "", folder.path())
              .status == 0);
  const std::string question = " --gpu h200 --tp 4 --json";
  const CliResult source = run_shell("kvplan fit " + shape + question);
  const CliResult preset = run_shell("kvplan fit 'a: b' --presets ." + question, "", folder.path());
  CHECK(preset.text("capacity") == source.text("capacity"));
  CHECK(preset.text("memory") == source.text("memory"));
  CHECK_THAT(preset.text("notes"), mentions("what-if"));
}

TEST_CASE("bad input exits 2 with one message that names the cause") {
  const auto [arguments, message] = GENERATE(table<std::string, std::string>({
      {"fot", "did you mean 'fit'?"},
      {"fit", "needs MODEL"},
      {"fit lama-3-8b --gpu h100", "did you mean 'llama-3-8b'?"},
      {"fit llama-3-8b", "say which GPU"},
      {"fit llama-3-8b --gpu h1000", "did you mean 'h100'?"},
      {"fit llama-3-8b --gpu a100", "did you mean 'a100-"},
      {"fit llama-3-8b --gpu 4090", "did you mean 'rtx-4090'?"},
      {"fit llama-3-8b --gpu", "--gpu"},
      {"fit llama-3-8b --gpu h100 --gpu l4", "given twice"},
      {"fit llama-3-8b --gpu h100 --contxt 8k", "did you mean '--context'?"},
      {"fit llama-3-8b --gpu h100 --max-model-len 8k", "go inside --engine-args"},
      {"fit llama-3-8b --memory 80", "--memory: '80' is not a size with a unit"},
      {"fit llama-3-8b --gpu h100 --context 0", "--context: '0'"},
      {"fit llama-3-8b --gpu h100 --conversations -3", "--conversations: '-3'"},
      {"fit llama-3-8b --gpu h100 --tp 3", "use --tp 1, 2, 4, 8"},
      {"fit llama-3-8b --gpu h100 --pp 33", "--pp 1 to 32"},
      {"fit llama-3-8b --gpu h100 --tp 2 --engine-args '-tp 4'", "contradicts"},
      {"fit llama-3-8b --gpu h100 --engine vlm", "did you mean 'vllm'?"},
      {"fit llama-3-8b --gpu h100 --json --format csv", "contradicts"},
      {"fit llama-3-8b --memory 80GB --tpot 50", "bandwidth"},
      {"size llama-3-8b --kv-dtype fp7", "not a cache type"},
      {"size llama-3-8b --format junit", "size writes text"},
      {"size missing.yaml", "No such file"},
      {"compare llama-3-8b --gpu h100 --context 8,192", "one number or a list"},
      {"list gpu", "did you mean 'gpus'?"},
  }));
  const CliResult result = run_shell("kvplan " + arguments);
  CAPTURE(arguments);
  CHECK(result.status == 2);
  CHECK(result.out.empty());
  CHECK_THAT(result.err, mentions(message));
  CHECK(result.err.find('\n') == result.err.size() - 1);
}

TEST_CASE("an empty value does not swallow the next option") {
  CHECK(run_shell("kvplan fit llama-3-8b --engine-args= --gpu=H100 --context 8,192 --json")
            .number("cache.context") == 8192);
}

TEST_CASE("a failed write is an error") {
  const CliResult result = run_shell("kvplan list gpus >/dev/full");
  CHECK(result.status == 3);
  CHECK_THAT(result.err, mentions("cannot write"));
}

TEST_CASE("help and reports fit in 80 columns") {
  const std::string arguments =
      GENERATE("--help", "size -h", "fit --help", "compare --help", "plan --help", "check --help",
               "verify --help", "explain --help", "import --help", "list models", "list gpus",
               "size deepseek-v3", "fit deepseek-v3 --gpu b200 --tp 8",
               "compare llama-3-8b --gpu h100,l40s --attention mha,mla");
  const CliResult result = run_shell("kvplan " + arguments);
  CHECK(result.status == 0);
  CHECK(run_shell("grep -E '.{81}'", result.out).out.empty());
}

TEST_CASE("bash completion offers commands, options and presets") {
  const auto completions = [](const std::string& words) {
    const std::string script =
        "source <(kvplan generate bash); COMP_WORDS=(kvplan " + words +
        R"(); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _kvplan kvplan "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}")";
    return run_shell(shell_line({"bash", "-c", script})).out;
  };
  CHECK(completions("co") == "compare\n");
  CHECK(completions("fit falcon-7") == "falcon-7b\n");
  CHECK(completions("fit x --gpu h200") == "h200\n");
  CHECK(completions("check --base") == "--baseline\n");
}

}  // namespace kvplan
