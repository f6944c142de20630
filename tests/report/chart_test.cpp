#include "report/chart.h"

#include "planning/fit.h"
#include "report/xml.h"
#include "support/catch.h"
#include "support/models.h"

namespace kvplan {
namespace {

// The values of one attribute of every such element, in order.
std::vector<double> svg_numbers(const std::string& svg, const std::string& element,
                                const std::string& attribute) {
  std::vector<double> numbers;
  for (std::size_t at = svg.find('<' + element); at != std::string::npos;
       at = svg.find('<' + element, at + 1))
    numbers.push_back(
        std::stod(svg.substr(svg.find(' ' + attribute + "=\"", at) + attribute.size() + 3)));
  return numbers;
}

Plan llama_on(Bytes memory_bytes) {
  Model model = llama_shape();
  model.exact_weights_bytes = 16 * kGiB;
  return evaluate({.model = std::make_shared<Model>(model),
                   .gpu = {.title = "card <1>", .memory_bytes = memory_bytes},
                   .engine = std::make_shared<EngineRules>()});
}

}  // namespace

TEST_CASE("any bytes become XML text") {
  CHECK(xml_text("<a b=\"c\">&") == "&#60;a b=&#34;c&#34;&#62;&#38;");
  CHECK(xml_text("caf\xC3\xA9\x01") == "caf\xC3\xA9\\x01");
  CHECK(xml_text("a\xFF-\xEF\xBF\xBF") == R"(a\xff-\xef\xbf\xbf)");
}

TEST_CASE("capacity is drawn on logarithmic axes, without the points where nothing fits") {
  const std::string svg = capacity_svg(
      "t",
      {{"<script>", {{1024, 64}, {2048, 32}, {8192, 8}, {16'384, 0}}}, {"empty", {{1024, 0}}}});
  const std::vector<double> x = svg_numbers(svg, "circle", "cx");
  const std::vector<double> y = svg_numbers(svg, "circle", "cy");
  REQUIRE(x.size() == 3);
  CHECK(x[2] - x[1] == Approx(2 * (x[1] - x[0])).margin(0.3));
  CHECK(y[2] - y[1] == Approx(2 * (y[1] - y[0])).margin(0.3));
  CHECK(y[0] < y[1]);
  CHECK_THAT(svg, mentions("&#60;script&#62; (none at 16k)") && mentions("empty (none fit)"));
}

TEST_CASE("a chart of one point, or of none, has finite coordinates") {
  for (const auto& curves : {std::vector<Curve>{}, std::vector<Curve>{{"one", {{8192, 5}}}}})
    CHECK_THAT(capacity_svg("t", curves), !mentions("nan") && !mentions("inf"));
}

TEST_CASE("the ledger's bars are to scale, and a shortfall runs past the card") {
  const std::string svg = ledger_svg(llama_on(80 * kGiB));
  CHECK_THAT(svg, mentions("64 conversations of 8,192 tokens on 1 x card &#60;1&#62;"));
  const std::vector<double> widths = svg_numbers(svg, "rect", "width");  // after the background
  REQUIRE(widths.size() == 4);
  CHECK(widths[2] == Approx(widths[1] * 16 / 80).margin(0.1));
  CHECK(widths[3] == Approx(widths[1] * 64 / 80).margin(0.1));

  const std::vector<double> over = svg_numbers(ledger_svg(llama_on(12 * kGiB)), "rect", "width");
  REQUIRE(over.size() == 4);
  CHECK(over[1] == Approx(over[2] * 12 / 16).margin(0.1));
  CHECK(over[3] == Approx(over[2] * 4 / 16).margin(0.1));
}

}  // namespace kvplan
