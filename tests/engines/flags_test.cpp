#include "engines/flags.h"

#include <array>

#include "core/shell.h"
#include "support/catch.h"

namespace kvplan {

TEST_CASE("flags are found behind launchers, containers and environment settings") {
  const char* line = GENERATE(
      "--max_len=7 --eager", "A=1 vllm serve org/model --max-len 1 --max-len 7 --eager",
      "python -m vllm.entrypoints.openai.api_server --max-len 7 --eager",
      "docker run --rm --name vllm -v /vllm:/c -e A=1 vllm/vllm-openai --max-len 7 --eager");
  Flags flags(split_shell_words(line), {"vllm"});
  CHECK(flags.count({"--max-len"}) == 7);
  CHECK(flags.toggle({"--eager"}, {"--no-eager"}) == true);
  CHECK_NOTHROW(flags.finish("vLLM", {}));
}

TEST_CASE("an unread flag is refused by name unless it is harmless") {
  constexpr std::array<std::string_view, 2> kHarmless = {"--port", "--ssl-*"};
  CHECK_NOTHROW(Flags({"--port", "1", "--ssl_keyfile", "k"}, {}).finish("E", kHarmless));
  CHECK_THROWS_WITH(Flags({"--portion", "1"}, {}).finish("E", kHarmless), mentions("'--portion'"));
}

TEST_CASE("a flag's bad value names the flag") {
  Flags flags({"--a", "x", "--b", "--c", "-1", "--on", "--off"}, {});
  CHECK_THROWS_WITH(flags.count({"--a"}), mentions("--a: 'x'"));
  CHECK_THROWS_WITH(flags.text({"--b"}), mentions("needs a value"));
  CHECK(flags.integer({"--c"}) == -1);
  CHECK(flags.toggle({"--on"}, {"--off"}) == false);
  CHECK_THROWS_WITH(Flags({"\u2013tp", "2"}, {}), mentions("long dash"));
}

}  // namespace kvplan
