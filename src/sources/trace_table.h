#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sources/trace_fields.h"

namespace kvplan {

// Reads the rows of a delimited trace, or of one with a number a line.
class TableTrace {
 public:
  // Nothing for a title, a header, a blank row or a row of totals.
  std::optional<Tokens> row(std::string_view record);

  // Whether the record ends inside quotes, and so goes on in the next line. `continued` says that
  // it also starts there.
  bool ends_in_quotes(std::string_view line, bool continued) const;

  // Throws InputError for what only the whole file shows.
  void finish() const;

 private:
  struct Header {
    char separator = ',';
    std::vector<std::string> names;
    TraceLayout layout;
  };
  bool take_as_header(std::string_view record);
  bool is_remark(std::string_view record) const;
  bool take_as_preamble(std::string_view record);
  std::optional<Tokens> delimited_row(std::string_view record);
  Tokens lone_number(std::string_view record);

  std::optional<Header> header_;
  std::optional<TraceLayout::Positions> positions_;
  std::vector<std::string_view> cells_;
  std::size_t first_row_cells_ = 0;
  std::string first_title_;
  std::string doubtful_title_;
  int preamble_lines_ = 0;
  bool in_body_ = false;
  bool surely_one_column_ = false;
};

}  // namespace kvplan
