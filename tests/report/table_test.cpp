#include "report/table.h"

#include "support/catch.h"

namespace kvplan {

TEST_CASE("names stay text in every table format") {
  const Table table{{{"name"}, {"count", true}}, {{"=a|<b>,\"c\"", "-1,024"}, {"\u00e9\x1b", "7"}}};
  CHECK(render_table(table, Format::csv) ==
        "name,count\n\"'=a|<b>,\"\"c\"\"\",-1024\n\u00e9\\x1b,7\n");
  CHECK(
      render_table(table, Format::markdown) ==
      "| name | count |\n| --- | ---: |\n| =a\\|\\<b\\>,\"c\" | -1,024 |\n| \u00e9\\\\x1b | 7 |\n");
  CHECK(render_table(table, Format::text) ==
        "name         count\n=a|<b>,\"c\"  -1,024\n\u00e9\\x1b            7\n");
}

TEST_CASE("paragraphs fold at 80 columns") {
  const std::string word(38, 'x');
  CHECK(paragraph(word + ' ' + word + ' ' + word, "  ") ==
        "  " + word + ' ' + word + "\n  " + word + '\n');
}

}  // namespace kvplan
