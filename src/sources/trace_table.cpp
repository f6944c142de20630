#include "sources/trace_table.h"

#include <algorithm>
#include <cctype>

#include "core/errors.h"
#include "core/text.h"

namespace kvplan {
namespace {

constexpr int kMaxTitleLines = 20;
constexpr std::size_t kMaxHeaderBytes = kMiB;
constexpr std::string_view kCellSeparators = ",;\t|";
constexpr std::string_view kEmptyRowMarks = ",;\t| \"";
constexpr std::string_view kHeaderAdvice =
    "add a header that names input_tokens and output_tokens, or total_tokens";

// Past the quote that closes a cell, in which "" stands for a quote; npos if none does.
std::size_t after_closing_quote(std::string_view text, std::size_t from) {
  for (std::size_t at = text.find('"', from); at != std::string_view::npos;
       at = text.find('"', at + 2))
    if (at + 1 == text.size() || text[at + 1] != '"') return at + 1;
  return std::string_view::npos;
}

std::string_view without_cell_quotes(std::string_view cell) {
  cell = trimmed(cell);
  const bool quoted = cell.size() >= 2 && cell.front() == '"' && cell.back() == '"';
  return quoted ? trimmed(cell.substr(1, cell.size() - 2)) : cell;
}

// Calls `take` with each cell. False where the last one's quotes are left open.
template <typename Take>
bool for_each_cell(std::string_view record, char separator, const Take& take) {
  while (true) {
    std::size_t end = record.find_first_not_of(' ');
    if (end != std::string_view::npos && record[end] == '"') {
      end = after_closing_quote(record, end + 1);
      if (end == std::string_view::npos) return false;
    }
    end = record.find(separator, end);
    take(without_cell_quotes(record.substr(0, end)));
    if (end == std::string_view::npos) return true;
    record.remove_prefix(end + 1);
  }
}

// Two letters in a row, which "8k" and "1e3" lack.
bool has_a_word(std::string_view text) {
  const auto letters = [](unsigned char a, unsigned char b) {
    return std::isalpha(a) != 0 && std::isalpha(b) != 0;
  };
  return std::ranges::adjacent_find(text, letters) != text.end();
}

// "about 418", "418 tokens": a number with one word, which a title would hardly be.
bool is_worded_number(std::string_view text) {
  std::vector<std::string> words = split(text, ' ');
  std::erase(words, "");
  const auto numeric = [](const std::string& word) {
    const std::size_t start = word.find_first_not_of("~<>=\"");
    return start != std::string::npos && std::isdigit(static_cast<unsigned char>(word[start])) != 0;
  };
  return words.size() <= 2 && std::ranges::any_of(words, numeric);
}

bool is_missing_value(std::string_view text) {
  const std::string word = lower_case(trimmed(text));
  return word == "nan" || word == "inf" || word == "null" || word == "none" ||
         (word.starts_with('#') && word.ends_with('!'));
}

bool is_totals_label(std::string_view cell) {
  if (cell.empty() || std::isalpha(static_cast<unsigned char>(cell.front())) == 0) return false;
  const std::string label = lower_case(cell.substr(0, cell.find(':')));
  return label == "total" || label == "totals" || label == "grand total" || label == "subtotal" ||
         label == "sum" || label == "average" || label == "mean";
}

}  // namespace

bool TableTrace::ends_in_quotes(std::string_view line, bool continued) const {
  if (line.find('"') == std::string_view::npos) return continued;
  if (!header_) return false;
  if (continued) {
    const std::size_t end = after_closing_quote(line, 0);
    if (end == std::string_view::npos) return true;
    line.remove_prefix(end);
  }
  return !for_each_cell(line, header_->separator, [](std::string_view) {});
}

bool TableTrace::take_as_header(std::string_view record) {
  std::optional<Header> best;
  for (const char separator : kCellSeparators) {
    Header header{separator};
    bool holds_a_number = false;
    for_each_cell(record, separator, [&](std::string_view cell) {
      if (const auto field = trace_field(cell)) header.layout.offer(*field, header.names.size());
      holds_a_number |= !cell.empty() && cell.find_first_not_of("0123456789") == std::string::npos;
      header.names.emplace_back(cell);
    });
    if (header.layout.empty() || holds_a_number) continue;
    if (!best || header.names.size() > best->names.size()) best = std::move(header);
  }
  if (!best) return false;
  header_ = std::move(best);
  return true;
}

// A row may begin like a comment, as a prompt with a heading does.
bool TableTrace::is_remark(std::string_view record) const {
  if (!is_trace_remark(record)) return false;
  return !header_ || header_->names.size() == 1 ||
         std::ranges::count(record, header_->separator) + 1 < std::ssize(header_->names);
}

bool TableTrace::take_as_preamble(std::string_view record) {
  if (record.size() > kMaxHeaderBytes) return false;
  if (take_as_header(record) || is_remark(record)) return true;
  const bool under_header = header_ && header_->layout.complete();
  if (under_header || !has_a_word(record) || is_missing_value(record)) return false;
  if (preamble_lines_ == 0) first_title_ = record;
  if (is_worded_number(record)) doubtful_title_ = record;
  if (++preamble_lines_ > kMaxTitleLines) finish();
  return true;
}

Tokens TableTrace::lone_number(std::string_view record) {
  const std::size_t start = record.find_first_not_of(kEmptyRowMarks);
  const std::string_view cell =
      record.substr(start, record.find_last_not_of(kEmptyRowMarks) + 1 - start);
  const bool divided = cell.find_first_of(",;\t| ") != std::string_view::npos;
  surely_one_column_ |= !divided || record.starts_with('"');
  try {
    return parse_token_cell(cell);
  } catch (const InputError&) {
    if (!divided || header_ || has_a_word(cell)) throw;
    reject("{} has several columns, and none is named as a token count; {}", in_quotes(record),
           kHeaderAdvice);
  }
}

std::optional<Tokens> TableTrace::delimited_row(std::string_view record) {
  cells_.clear();
  for_each_cell(record, header_->separator, [&](std::string_view cell) { cells_.push_back(cell); });
  if (first_row_cells_ == 0) first_row_cells_ = cells_.size();
  const auto [first, second] = *positions_;
  const std::vector<std::string>& names = header_->names;
  // An unquoted 8,192 adds a cell. A separator that ends every row adds only an empty one.
  const bool padded = cells_.size() == first_row_cells_ && cells_.back().empty();
  if (cells_.size() > names.size() + (padded ? 1 : 0) ||
      cells_.size() <= std::max(first, second.value_or(0)))
    reject("the row has {} and the header {}; complete it, or quote numbers such as \"8,192\"",
           counted(static_cast<Count>(cells_.size()), "cell"), names.size());
  if (cells_[first] == names[first] || is_totals_label(cells_.front())) return std::nullopt;

  const auto tokens_in = [&](std::size_t column) {
    return blaming(names[column], [&] { return parse_token_cell(cells_[column]); });
  };
  return tokens_in(first) + (second ? tokens_in(*second) : 0);
}

std::optional<Tokens> TableTrace::row(std::string_view record) {
  if (record.find_first_not_of(kEmptyRowMarks) == std::string_view::npos) return std::nullopt;
  if (!in_body_) {
    if (take_as_preamble(record)) return std::nullopt;
    in_body_ = true;
    if (header_)
      positions_ = blaming("in the header above", [&] { return header_->layout.positions(); });
  }
  if (is_remark(record)) return std::nullopt;
  if (header_ && header_->names.size() > 1) return delimited_row(record);
  return lone_number(record);
}

void TableTrace::finish() const {
  if (!in_body_ && header_) header_->layout.positions();
  if (!in_body_ && !header_ && preamble_lines_ > 0)
    reject("no column is named as a token count in {} or below; {}", in_quotes(first_title_),
           kHeaderAdvice);
  if (in_body_ && !header_ && !doubtful_title_.empty())
    reject("{} could be a title or a length; write the number alone, or remove the line",
           in_quotes(doubtful_title_));
  if (in_body_ && !header_ && !surely_one_column_)
    reject("every row could be one number such as 8,192 or two columns; {}", kHeaderAdvice);
}

}  // namespace kvplan
