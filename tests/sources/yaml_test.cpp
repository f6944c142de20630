#include "sources/yaml.h"

#include <filesystem>

#include "sources/file.h"
#include "support/catch.h"
#include "support/temp_folder.h"

namespace kvplan {

TEST_CASE("YAML anchors and merges work, and the map's own keys win") {
  const Yaml document = parse_yaml("a: &base {x: 1, y: 010}\nb:\n  <<: *base\n  x: 2\n", "f");
  CHECK(document.at("b").at("x").as(parse_count) == 2);
  CHECK(document.at("b").at("y").as(parse_count) == 10);
}

TEST_CASE("YAML lines may end in LF, CRLF or CR") {
  const std::string ending = GENERATE("\n", "\r\n", "\r");
  const Yaml document = parse_yaml(fmt::format("a: 1 # one{0}b:{0}  c: 2{0}", ending), "f");
  CHECK(document.at("b").at("c").text() == "2");
  CHECK(document.at("b").at("c").line == 3);
}

TEST_CASE("YAML faults name the file and line") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"a: 1\nb: 2\na: 3\n", "f:3: the key 'a' is given twice"},
      {"a: 1\n---\nb: 2\n", "f:3: a second YAML document"},
      {"# nothing\n", "f:1: the file is empty"},
      {"a: 1\nb: [1,\n", "not valid YAML"},
      {"a: &a [*a]\n", "refers to itself"},
      {",", "f:1"},
      {std::string(4'000'000, '['), "f:1: nested over 32"},
      {"a:\n  - b: 1\n\t- c: 2\n", "spaces, not tabs"},
      {"a:\n  - b:\u00a01\n    c: 2\n", "no-break spaces"},
      {"```yaml\na: 1\n```\n", "remove the ```"},
      {std::string(5000, '[') + std::string(5000, ']'), "f:1"},
  }));
  CHECK_THROWS_WITH(parse_yaml(text, "f"), mentions(message));
  CHECK_THROWS_WITH(parse_yaml("a: 1\ncontxt: 2\n", "f").allow_keys({"a", "context"}),
                    mentions("f:2: unknown key 'contxt'; did you mean 'context'?"));
}

TEST_CASE("an alias bomb is refused") {
  std::string text = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n";
  for (int i = 1; i < 20; ++i)
    text += fmt::format("a{0}: &a{0} [*a{1}, *a{1}, *a{1}, *a{1}, *a{1}]\n", i, i - 1);
  CHECK_THROWS_WITH(parse_yaml(text, "f"), mentions("aliases expand"));
}

TEST_CASE("any text survives as a YAML scalar") {
  const std::string text =
      GENERATE("plain", "a: b", "x, y", "#no", "null", "~", "", " pad ", "[", "two\nlines", "\"'\\",
               "*star", "caf\u00e9", "- x", "a?b", "\x1b");
  const Yaml document = parse_yaml(fmt::format("a: {0}\nb: [{0}]\n", yaml_scalar(text)), "f");
  CHECK(document.at("a").text() == text);
  CHECK(document.at("b").texts() == std::vector{text});
}

TEST_CASE("text files lose their BOM, and what is not text is named") {
  const TempFolder folder;
  CHECK(read_text_file(folder.write("\u00e9 a", "\xEF\xBB\xBFx"), kKiB) == "x");
  CHECK_THROWS_WITH(read_text_file(folder.write("b", "\xFF\xFEx"), kKiB), mentions("UTF-16"));
  CHECK_THROWS_WITH(
      read_text_file(folder.write("c", "version https://git-lfs.github.com/spec/v1\n"), kKiB),
      mentions("git lfs pull"));
  CHECK_THROWS_WITH(read_text_file(folder.write("d", std::string(1025, 'x')), kKiB),
                    mentions("limit"));
  CHECK_THROWS_WITH(read_text_file(folder.path(), kKiB), mentions("directory"));
}

TEST_CASE("saving replaces a file through its link, keeps its mode and leaves no draft") {
  namespace fs = std::filesystem;
  const TempFolder folder;
  fs::permissions(folder.write("real", "old"), fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("real", folder.path("link"));
  write_file(folder.path("link"), "new");
  CHECK(folder.read("real") == "new");
  CHECK((fs::status(folder.path("real")).permissions() & fs::perms::others_all) == fs::perms::none);
  CHECK(files_in(folder.path()) == std::vector<std::string>{"link", "real"});
  CHECK_THROWS_AS(write_file(folder.path("missing/file"), "x"), UnavailableError);
}

}  // namespace kvplan
