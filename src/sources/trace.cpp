#include "sources/trace.h"

#include <algorithm>
#include <fstream>
#include <iostream>

#include "core/errors.h"
#include "core/text.h"
#include "sources/file.h"
#include "sources/trace_json.h"
#include "sources/trace_table.h"

namespace kvplan {
namespace {

constexpr std::size_t kMaxTraceRowBytes = 16 * kMiB;
constexpr std::size_t kMaxTraceRows = 100'000'000;
constexpr std::size_t kTraceChunkBytes = 64 * kKiB;

// The lines of a stream, without their endings or byte-order marks.
class TraceLines {
 public:
  explicit TraceLines(std::istream& stream) : stream_(stream) {
    refill();
    if (buffer_.find('\0') != std::string::npos)
      reject("not UTF-8 text; decompress it, or save it as CSV in UTF-8");
    if (buffer_.find('\n') == std::string::npos && buffer_.find('\r') != std::string::npos)
      ending_ = '\r';
  }

  // Valid until the next call.
  std::optional<std::string_view> next() {
    std::size_t end = buffer_.find(ending_, start_);
    while (end == std::string::npos && stream_) {
      const std::size_t searched = buffer_.size() - start_;
      if (searched > kMaxTraceRowBytes) reject("the next line is over the limit of 16 MiB");
      refill();
      end = buffer_.find(ending_, searched);
    }
    if (start_ >= buffer_.size()) return std::nullopt;
    std::string_view line = std::string_view(buffer_).substr(start_, end - start_);
    start_ += line.size() + 1;
    ++number_;
    while (line.ends_with('\r')) line.remove_suffix(1);
    if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
    return line;
  }
  Count number() const { return number_; }

 private:
  void refill() {
    buffer_.erase(0, start_);
    start_ = 0;
    const std::size_t kept = buffer_.size();
    buffer_.resize(kept + kTraceChunkBytes);
    stream_.read(buffer_.data() + kept, kTraceChunkBytes);
    if (stream_.bad()) reject("cannot be read");
    buffer_.resize(kept + stream_.gcount());
  }

  std::istream& stream_;
  std::string buffer_;
  std::size_t start_ = 0;
  char ending_ = '\n';
  Count number_ = 0;
};

// Turns lines into lengths, in whichever form the first row has.
class TraceRows {
 public:
  void add(std::string_view line) {
    if (in_record()) {
      continue_record(line);
      return;
    }
    const std::string_view text = trimmed(line);
    if (text.empty() || (is_json_ && is_trace_remark(text))) return;
    if (lengths_.empty()) {
      is_json_ |= text.starts_with('{');
      if (text == "[" || text.starts_with("[{") || text.starts_with("[ "))
        reject("a JSON array; convert it to one row a line with `jq -c '.[]'`");
    }
    if (is_json_)
      keep(json_.row(text));
    else if (table_.ends_in_quotes(line, false))
      open_record_ = line;
    else
      keep(table_.row(line));
  }
  bool in_record() const { return !open_record_.empty(); }

  Lengths finish() {
    if (!is_json_) table_.finish();
    if (lengths_.empty()) reject("no conversations; give one length a line, CSV or JSON Lines");
    std::ranges::sort(lengths_);
    Lengths result;
    for (const Tokens tokens : lengths_) {
      if (result.bins.empty() || result.bins.back().tokens != tokens)
        result.bins.push_back({tokens, 0});
      ++result.bins.back().conversations;
    }
    return result;
  }

 private:
  void continue_record(std::string_view line) {
    open_record_.append(" ").append(line);
    if (open_record_.size() > kMaxTraceRowBytes) reject("a quote is not closed within 16 MiB");
    if (table_.ends_in_quotes(line, true)) return;
    keep(table_.row(open_record_));
    open_record_.clear();
  }

  // A request of no tokens never held cache, and would make the traffic look lighter.
  void keep(std::optional<Tokens> tokens) {
    if (!tokens || *tokens == 0) return;
    if (*tokens > kMaxTokens) reject("over the limit of {} tokens", with_commas(kMaxTokens));
    if (lengths_.size() == kMaxTraceRows) reject("over the limit of 100 million rows; sample them");
    lengths_.push_back(static_cast<std::int32_t>(*tokens));
  }

  TableTrace table_;
  JsonTrace json_;
  bool is_json_ = false;
  std::string open_record_;
  std::vector<std::int32_t> lengths_;
};

}  // namespace

Lengths parse_lengths(std::istream& stream, const std::string& name) {
  TraceLines lines = blaming(printable(name), [&] { return TraceLines(stream); });
  TraceRows rows;
  Count row_line = 1;
  try {
    while (const auto line = lines.next()) {
      if (!rows.in_record()) row_line = lines.number();
      rows.add(*line);
    }
    if (rows.in_record()) reject("a quote is never closed");
  } catch (const InputError& error) {
    reject("{}:{}: {}", printable(name), row_line, printable(error.what()));
  }
  return blaming(printable(name), [&] { return rows.finish(); });
}

Lengths read_lengths(const std::string& path) {
  if (path == "-") return parse_lengths(std::cin, "standard input");
  std::ifstream file(path, std::ios::binary);
  if (!file || is_folder(path))
    reject("cannot read the trace {}; give a file of conversation lengths", in_quotes(path));
  return parse_lengths(file, path);
}

}  // namespace kvplan
