#include "core/units.h"

#include <limits>
#include <random>

#include "core/errors.h"
#include "core/shell.h"
#include "core/text.h"
#include "support/catch.h"

namespace kvplan {

TEST_CASE("tokens are read as people type them") {
  for (const char* text : {"8192", "8k", "8K", " 8 k ", "8,192", "0.0078125m"})
    CHECK(parse_tokens(text) == 8192);
  CHECK(parse_tokens("1m") == 1'048'576);
  CHECK(parse_tokens("1.5k") == 1536);
  CHECK(parse_tokens("010") == 10);
  for (const char* text : {"", "k", "0", "-8k", "nan", "inf", "8.000", "1.1k", "81,92", ",192",
                           "1e30", "8kb", "0x10", "2048m"})
    CHECK_THROWS_AS(parse_tokens(text), InputError);
}

TEST_CASE("sizes carry a unit, and GB is not GiB") {
  CHECK(parse_bytes("80GB") == 80'000'000'000);
  CHECK(parse_bytes("80 gib") == 85'899'345'920);
  CHECK(parse_bytes("81,089 MiB") == 85'027'979'264);
  CHECK(parse_bytes("0.5TB") == 500'000'000'000);
  CHECK_THROWS_WITH(parse_bytes("80"), mentions("unit"));
  for (const char* text : {"80G", "GB", "0GB", "-1GB", "nanGB", "1e30GB", "79,2GiB", "0,500GB"})
    CHECK_THROWS_AS(parse_bytes(text), InputError);
}

TEST_CASE("shares and times") {
  CHECK(parse_share("90%") == 0.9);
  CHECK(parse_share("0.9") == 0.9);
  CHECK_THROWS_WITH(parse_share("90"), mentions("90%"));
  CHECK(parse_milliseconds("50") == 50);
  CHECK(parse_milliseconds("50MS") == 50);
  CHECK(parse_milliseconds("0.5s") == 500);
  CHECK_THROWS_AS(parse_milliseconds("0"), InputError);
}

TEST_CASE("arithmetic refuses to overflow") {
  constexpr Count kMost = std::numeric_limits<Count>::max();
  CHECK(times(Count{1} << 31, Count{1} << 31) == Count{1} << 62);
  CHECK_THROWS_AS(times(Count{1} << 31, Count{1} << 31, 2), InputError);
  CHECK_THROWS_AS(plus(kMost, 1), InputError);
  CHECK_THROWS_AS(scaled(kMost, 1.5), InputError);
}

TEST_CASE("figures are printed for reading") {
  CHECK(with_commas(-123'456) == "-123,456");
  CHECK(with_commas(999) == "999");
  CHECK(format_bytes(131'072) == "128 KiB");
  CHECK(format_bytes(kGiB) == "1.00 GiB");
  CHECK(format_parameters(8'030'261'248) == "8.03B");
  CHECK(in_quotes("a\x1b[2J\n") == "'a\\x1b[2J\\x0a'");
  const std::vector<std::string> cards = {"a100-40gb", "a100-80gb", "h100", "h100-pcie"};
  CHECK(did_you_mean("H100 80GB", cards) == "; did you mean 'h100'?");
  CHECK(did_you_mean("NVIDIA H100 PCIe", cards) == "; did you mean 'h100-pcie'?");
  CHECK(did_you_mean("NVIDIA A100-SXM4-40GB", cards) == "; did you mean 'a100-40gb'?");
  CHECK(did_you_mean("h10", {"a100", "h100"}) == "; did you mean 'h100'?");
  CHECK(did_you_mean("banana", {"a100", "h100"}).empty());
}

TEST_CASE("property: a printed count reads back") {
  std::mt19937_64 random(1);
  for (int i = 0; i < 500; ++i) {
    const auto value = static_cast<Count>(random() >> (1 + random() % 63));
    REQUIRE(parse_integer(with_commas(value)) == value);
  }
}

TEST_CASE("pasted command lines split as in a shell") {
  using Words = std::vector<std::string>;
  CHECK(split_shell_words("a  'b c' \"d\\\"e\" f\\ g ''") == Words{"a", "b c", "d\"e", "f g", ""});
  CHECK(split_shell_words("a \\\r\n  --b 1 # why\n --c \\ --d") ==
        Words{"a", "--b", "1", "--c", "--d"});
  CHECK_THROWS_WITH(split_shell_words("--x 'open"), mentions("never closed"));
}

TEST_CASE("property: quoted words split back unchanged") {
  constexpr std::string_view kLetters = "ab '\"\\$`#;\n\t-=";
  std::mt19937 random(2);
  for (int i = 0; i < 500; ++i) {
    std::vector<std::string> words(1 + random() % 4);
    for (std::string& word : words)
      for (auto n = random() % 6; n > 0; --n) word += kLetters[random() % kLetters.size()];
    REQUIRE(split_shell_words(shell_line(words)) == words);
  }
}

TEST_CASE("printable text keeps letters of any script, and escapes the rest") {
  CHECK(printable("caf\u00e9 \u6a21\u578b \U0001F600") == "caf\u00e9 \u6a21\u578b \U0001F600");
  CHECK(printable("\t\x7F\xC2\x9B") == R"(\x09\x7f\xc2\x9b)");
  CHECK(printable("\xE9 \xC0\xAF \xED\xA0\x80 \xE6\xA8") ==
        R"(\xe9 \xc0\xaf \xed\xa0\x80 \xe6\xa8)");
}

}  // namespace kvplan
