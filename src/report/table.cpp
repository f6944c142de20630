#include "report/table.h"

#include <algorithm>

#include "core/text.h"

namespace kvplan {
namespace {

constexpr std::size_t kPageColumns = 80;

std::size_t display_width(std::string_view text) {
  return std::ranges::count_if(text, [](unsigned char c) { return (c & 0xC0) != 0x80; });
}

std::vector<std::vector<std::string>> with_titles(const Table& table) {
  std::vector<std::vector<std::string>> rows(1);
  for (const Table::Column& column : table.columns) rows[0].push_back(column.title);
  rows.insert(rows.end(), table.rows.begin(), table.rows.end());
  return rows;
}

std::string text_table(const Table& table) {
  auto rows = with_titles(table);
  if (join(rows[0], "").empty()) rows.erase(rows.begin());
  std::vector<std::size_t> widths(table.columns.size());
  for (auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      row[i] = printable(row[i]);
      widths[i] = std::max(widths[i], display_width(row[i]));
    }
  }
  std::string text;
  for (auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i)
      row[i].insert(table.columns[i].numeric ? 0 : row[i].size(), widths[i] - display_width(row[i]),
                    ' ');
    std::string line = join(row, "  ");
    line.erase(line.find_last_not_of(' ') + 1);
    text += line + '\n';
  }
  return text;
}

std::string csv_cell(std::string_view text, bool numeric) {
  std::string cell = printable(text);
  if (numeric) std::erase(cell, ',');
  // A spreadsheet would run text that starts like a formula.
  const std::string_view start = trimmed(cell).substr(0, 1);
  if (!numeric && start.find_first_of("=+-@") == 0) cell.insert(0, "'");
  if (cell.find_first_of(",;\"") == std::string::npos) return cell;
  std::string quoted = "\"";
  for (const char c : cell) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string csv_table(const Table& table) {
  std::string text;
  for (auto& row : with_titles(table)) {
    for (std::size_t i = 0; i < row.size(); ++i)
      row[i] = csv_cell(row[i], table.columns[i].numeric && !text.empty());
    text += join(row, ",") + '\n';
  }
  return text;
}

std::string markdown_table(const Table& table) {
  auto rows = with_titles(table);
  for (auto& row : rows) std::ranges::transform(row, row.begin(), markdown_text);
  auto& rule = *rows.emplace(rows.begin() + 1);
  for (const Table::Column& column : table.columns)
    rule.emplace_back(column.numeric ? "---:" : "---");
  std::string text;
  for (const auto& row : rows) text += "| " + join(row, " | ") + " |\n";
  return text;
}

}  // namespace

std::string render_table(const Table& table, Format format) {
  if (format == Format::csv) return csv_table(table);
  return format == Format::markdown ? markdown_table(table) : text_table(table);
}

std::string markdown_text(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text)) {
    if (std::string_view("\\`*_[]<>|&~$#!").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string paragraph(std::string_view text, std::string_view indent) {
  std::string folded;
  std::string line;
  for (const std::string& word : split(printable(text), ' ')) {
    if (!line.empty() &&
        indent.size() + display_width(line) + 1 + display_width(word) > kPageColumns) {
      folded.append(indent).append(line) += '\n';
      line.clear();
    }
    line += line.empty() ? word : ' ' + word;
  }
  return folded.append(indent).append(line) += '\n';
}

std::string notes_text(const std::vector<std::string>& notes) {
  std::string text = notes.empty() ? "" : "\n";
  for (const std::string& note : notes) text += paragraph(note, "    ").replace(2, 1, "-");
  return text;
}

std::string indented(std::string_view lines) {
  std::string text;
  for (const char c : lines) {
    if (c != '\n' && (text.empty() || text.back() == '\n')) text += "  ";
    text += c;
  }
  return text;
}

std::string bar(double share, int full_width) {
  const Count width = rounded(std::clamp(share, 0.0, 1.0) * full_width);
  std::string marks(std::max<Count>(width, share > 0 ? 1 : 0), '#');
  return marks;
}

}  // namespace kvplan
