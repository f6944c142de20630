#include "engines/flags.h"

#include "core/shell.h"
#include "support/catch.h"

namespace kvplan {

TEST_CASE("flags are found behind launchers, containers and environment settings") {
  const char* line = GENERATE(
      "--max_len=7 --eager", "A=1 vllm serve org/model --max-len 1 --max-len 7 --eager",
      "./serve.sh --max-len 7 --eager --model vllm-project/m",
      "srun --exclusive vllm serve --max-len 7 --eager",
      "python -m vllm.entrypoints.openai.api_server --max-len 7 --eager",
      "docker run --rm --name vllm -v /vllm:/c -e A=1 vllm/vllm-openai --max-len 7 --eager");
  Flags flags(split_shell_words(line));
  CHECK(flags.count({"--max-len"}) == 7);
  CHECK(flags.toggle({"--eager"}, {"--no-eager"}) == true);
  CHECK_NOTHROW(flags.finish("vLLM", "--model"));
}

TEST_CASE("an unread flag is refused by name unless it is harmless") {
  constexpr std::string_view kHarmless = "--port --ssl-*";
  CHECK_NOTHROW(Flags({"--port", "1", "--ssl_keyfile", "k"}).finish("E", kHarmless));
  CHECK_THROWS_WITH(Flags({"--portion", "1"}).finish("E", kHarmless), mentions("'--portion'"));
}

TEST_CASE("a flag's bad value names the flag") {
  Flags flags({"--a", "x", "--b", "--c", "-1", "--on", "--off"});
  CHECK_THROWS_WITH(flags.count({"--a"}), mentions("--a: 'x'"));
  CHECK_THROWS_WITH(flags.text({"--b"}), mentions("needs a value"));
  CHECK(flags.integer({"--c"}) == -1);
  CHECK(flags.toggle({"--on"}, {"--off"}) == false);
  CHECK_THROWS_WITH(Flags({"\u2013tp", "2"}), mentions("long dash"));
}

TEST_CASE("a stray word is refused, but a model between flags and a shell's tail are not") {
  const auto length = [](const char* line) {
    Flags flags(split_shell_words(line));
    flags.toggle({"--eager"});
    const auto value = flags.count({"--len"});
    flags.finish("E", "--hf-token");
    return value;
  };
  for (const char* line : {"--len 8 192", "--len=8 192", "--eager 0 --len 8", "--len 8 a/b c/d"})
    CHECK_THROWS_WITH(length(line), mentions("a word too many"));
  CHECK_THROWS_WITH(length("--hf-token 1--len 8"), mentions("needs a space after 1"));
  for (const char* line : {"len 8", "len=8", "vllm serve m 8 --eager"})
    CHECK_THROWS_WITH(length(line), mentions("follows no flag"));
  for (const char* line :
       {"vllm serve --len 8 org/model", "vllm serve m --len 8 > log 2>&1 &",
        "--len 8 2>&1 | tee -a log", "--hf-token ';' --len 8", "--hf-token '>' --len 8",
        "vllm serve 01-ai/Yi >log --eager true --len 8"})
    CHECK(length(line) == 8);
}

TEST_CASE("the environment is read however a container is given it") {
  for (const char* line : {"A=1 vllm", "docker run -e A=1 vllm", "docker run --env=A=1 vllm"})
    CHECK(Flags(split_shell_words(line)).environment("A") == "1");
}

TEST_CASE("a short flag after a bare --hf-token is still a flag") {
  CHECK(Flags({"--hf-token", "-tp", "2"}).count({"-tp"}) == 2);
}

}  // namespace kvplan
