#include "report/svg.h"

#include <fmt/core.h>

#include "report/xml.h"

namespace kvplan {
namespace {

// Of the font's size; generous, since the viewer picks the font.
constexpr double kGlyphWidth = 0.58;

std::string cut_to_glyphs(std::string_view text, double glyphs) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool starts_glyph = (static_cast<unsigned char>(text[i]) & 0xC0) != 0x80;
    if (starts_glyph) glyphs -= 1;
    if (glyphs < 0) return std::string(text.substr(0, i)) + "\u2026";
  }
  return std::string(text);
}

}  // namespace

void Svg::text(Point at, std::string_view content, const Type& type, double room) {
  body_ += fmt::format(
      "<text x=\"{:.1f}\" y=\"{:.1f}\" text-anchor=\"{}\" fill=\"{}\" font-size=\"{:g}\"{}>{}"
      "</text>\n",
      at.x, at.y, type.anchor, type.colour, type.size, type.bold ? " font-weight=\"600\"" : "",
      xml_text(cut_to_glyphs(content, room / (type.size * kGlyphWidth))));
}

void Svg::box(Point corner, double width, double height, std::string_view colour) {
  body_ += fmt::format(
      "<rect x=\"{:.1f}\" y=\"{:.1f}\" width=\"{:.1f}\" height=\"{:.1f}\" fill=\"{}\"/>\n",
      corner.x, corner.y, width, height, colour);
}

void Svg::line(const std::vector<Point>& points, std::string_view colour, double width,
               std::string_view dashes) {
  body_ += "<polyline points=\"";
  for (const auto& [x, y] : points) body_ += fmt::format("{:.1f},{:.1f} ", x, y);
  body_ += fmt::format(
      "\" fill=\"none\" stroke=\"{}\" stroke-width=\"{:g}\" stroke-dasharray=\"{}\"/>\n", colour,
      width, dashes);
}

void Svg::dot(Point at, std::string_view colour) {
  body_ += fmt::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"3\" fill=\"{}\"/>\n", at.x, at.y,
                       colour);
}

std::string Svg::document(std::string_view title, double height) const {
  return fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0:g}\" height=\"{1:g}\" "
      "viewBox=\"0 0 {0:g} {1:g}\" role=\"img\" font-family=\"Helvetica, Arial, sans-serif\">\n"
      "<title>{2}</title>\n"
      "<rect x=\"0.5\" y=\"0.5\" width=\"{3:g}\" height=\"{4:g}\" rx=\"8\" fill=\"#fff\" "
      "stroke=\"{5}\"/>\n{6}</svg>\n",
      kWidth, height, xml_text(title), kWidth - 1, height - 1, kRule, body_);
}

}  // namespace kvplan
