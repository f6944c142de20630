#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kvplan {

// A drawing on its own white card, so that it reads the same on light and dark pages.
class Svg {
 public:
  struct Point {
    double x = 0;
    double y = 0;
  };
  struct Type {
    std::string_view anchor = "start";
    std::string_view colour = kInk;
    double size = 13;
    bool bold = false;
  };
  static constexpr double kWidth = 800;
  static constexpr double kMargin = 24;
  static constexpr std::string_view kInk = "#1f2328";
  static constexpr std::string_view kFaintInk = "#59636e";
  static constexpr std::string_view kRule = "#d8dee4";

  // Text that would run past `room` pixels is cut short.
  void text(Point at, std::string_view content, const Type& type, double room = kWidth);
  void box(Point corner, double width, double height, std::string_view colour);
  void line(const std::vector<Point>& points, std::string_view colour, double width,
            std::string_view dashes = "none");
  void dot(Point at, std::string_view colour);

  std::string document(std::string_view title, double height) const;

 private:
  std::string body_;
};

}  // namespace kvplan
