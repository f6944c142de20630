#include "sources/trace.h"

#include <fmt/core.h>

#include <map>
#include <random>
#include <sstream>

#include "support/catch.h"

namespace kvplan {
namespace {

using Histogram = std::map<Tokens, Count>;

Histogram histogram_of(const std::string& text) {
  std::istringstream stream(text);
  Histogram histogram;
  for (const auto& [tokens, conversations] : parse_lengths(stream, "t").bins)
    histogram[tokens] = conversations;
  return histogram;
}

}  // namespace

TEST_CASE("a trace gives the same lengths however it was saved") {
  const std::string text = GENERATE(
      "8192\n500\n500", "Table 1\ntokens\n8192\n500\n500",
      "\xEF\xBB\xBF 8192\r\n\r\n500\r\n500\r\n", "8192\r500\r500\r",
      "Traffic of March\n\n8,192\n500\n# a pause\n0\n500\n", "tokens\n8k\n500.0\n5e2\n",
      "\"8,192\";\n500;\n500;\n", "```\n8 192\n500\n500\n```\n",
      "TIMESTAMP,ContextTokens,GeneratedTokens\r\n18:15,8000,192\r\n18:16,400,100\r\n18:17,500,0",
      "Export;;\nsep=;\nOutput Tokens;INPUT TOKENS\n192;8,000\n;\n100;400,0\n0;500\n",
      "prompt_tokens\tcompletion_tokens\n8000\t192\n400\t100\n499\t1\n",
      "\"input_length\",\"output_length\"\n\"8,000\", \"192\"\n400,100\n400,100\n",
      "# input,output\n8000,192,\n400,100,\n400,100,\n",
      "day,total_tokens\n1,8192\n2,500\nday,total_tokens\n3,500\nTotal,9192\n",
      "prompt,input_tokens,output_tokens\n\"a,\"\"b\"\"\n\n1,2,3\",8000,192\n5\" disk,400,100\n"
      "# Title,400,100\n",
      "{\"timestamp\": 0, \"input_length\": 8000, \"output_length\": 192, \"hash_ids\": [0, 1]}\n"
      "{\"output_length\":100,\"x\":{\"input_length\":[\"]\"]},\"Input_Length\":\"400\"}\n\n"
      "{\"prompt\":\"\\\"}\\\\\",\"usage\":{\"prompt_tokens\":400,\"completion_tokens\":1e2}}\n");
  CAPTURE(text);
  CHECK(histogram_of(text) == Histogram{{500, 2}, {8192, 1}});
}

TEST_CASE("a trace that is ambiguous or broken is refused with its line and cause") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"", "t: no conversations"},
      {"input_tokens,output_tokens\n", "t: no conversations"},
      {"8,192\n4,096\n", "one number such as 8,192 or two columns"},
      {"374,44\n", "t:1: '374,44' has several columns"},
      {"a_b,latency\n374,44\n", "t:2: '374,44' has several columns"},
      {"500\n8.192\n", "t:2: '8.192' could be thousands or a fraction"},
      {"500\n\n-3\n", "t:3: '-3' is not a whole number"},
      {"about 418\n500\n", "'about 418' could be a title or a length"},
      {"418 tokens\n500\n", "could be a title or a length"},
      {"500\n1" + std::string(99, '0'), "too long for a token count"},
      {"NaN\n500\n", "t:1: 'NaN' is not a whole number"},
      {"500\n99999999999999999999\n", "t:2: '99999999999999999999' is over the limit"},
      {"input_tokens\n500\n", "no output tokens"},
      {"input_tokens,tokens\n500,20\n", "no output tokens"},
      {"input_tokens,prompt_tokens,output_tokens\n1,2,3\n", "two fields could hold the input"},
      {"input,output\n400,100\n8,000,192\n", "t:3: the row has 3 cells and the header 2"},
      {"input,output\n400,\n", "t:2: output: a token count is empty"},
      {"note,input,output\n\"open,400,100\nx,1,2\n", "t:2: a quote is never closed"},
      {"{\"input_length\":1,\"output_length\":2}\n{\"input_length\":1,\"output_le",
       "t:2: not one whole JSON object"},
      {"{\"input_length\":1,\"output_length\":null}", "t:1: 'null' is not a whole number"},
      {"{\"latency\":1}", "t:1: no field is named as a token count"},
      {"[{\"tokens\":1}]", "a JSON array"},
      {std::string("\xFF\xFE"
                   "5\0",
                   4),
       "not UTF-8 text"},
  }));
  CAPTURE(text);
  CHECK_THROWS_WITH(histogram_of(text), mentions(message));
}

TEST_CASE("rows survive the boundaries of the chunks that a trace is read in") {
  std::mt19937 random(3);
  Histogram expected;
  std::string csv = "note,input_tokens,output_tokens\r\n";
  std::string jsonl;
  for (int row = 0; row < 3000; ++row) {
    const auto input = static_cast<Tokens>(1 + random() % 5000);
    const auto output = static_cast<Tokens>(random() % 500);
    const std::string note(row == 1000 ? 200'000 : random() % 100, 'x');
    ++expected[input + output];
    csv += fmt::format("\"{}\n\",{},{}\r\n", note, input, output);
    jsonl += fmt::format(R"({{"note":"{}","input_tokens":{},"output_tokens":{}}})", note, input,
                         output) +
             '\n';
  }
  CHECK(histogram_of(csv) == expected);
  CHECK(histogram_of(jsonl) == expected);
}

}  // namespace kvplan
