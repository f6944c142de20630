#pragma once

#include <string>
#include <vector>

namespace kvplan {

enum class Format { text, json, csv, markdown, junit, github };

// Cells are plain text; each renderer escapes them for its own format.
struct Table {
  struct Column {
    std::string title;
    bool numeric = false;  // aligned right; CSV drops the thousands commas
  };
  std::vector<Column> columns;
  std::vector<std::vector<std::string>> rows;
};

// As text, CSV or Markdown.
std::string render_table(const Table& table, Format format);

std::string markdown_text(std::string_view text);

// A paragraph folded to 80 columns, every line after `indent`, with a final newline.
std::string paragraph(std::string_view text, std::string_view indent = "");

// Each as an indented paragraph, after a blank line; empty where there are none.
std::string notes_text(const std::vector<std::string>& notes);

// Every line moved right by two spaces.
std::string indented(std::string_view lines);

std::string bar(double share, int full_width);

}  // namespace kvplan
