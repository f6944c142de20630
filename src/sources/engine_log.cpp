#include "sources/engine_log.h"

#include <algorithm>
#include <initializer_list>

#include "core/errors.h"
#include "core/text.h"
#include "sources/log_text.h"

namespace kvplan {
namespace {

bool mentions_any(std::string_view line, std::initializer_list<std::string_view> phrases) {
  return std::ranges::any_of(phrases,
                             [&](std::string_view words) { return mentions(line, words); });
}

std::string without_colours(std::string_view text) {
  std::string plain;
  plain.reserve(text.size());
  for (std::size_t at = text.find("\x1b["); at != std::string_view::npos; at = text.find("\x1b[")) {
    plain += text.substr(0, at);
    text.remove_prefix(std::min(text.find_first_not_of("0123456789;?", at + 2), text.size() - 1) +
                       1);
  }
  return plain += text;
}

// A log copied from a web page has no-break spaces.
std::string with_plain_spaces(std::string text) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool no_break = text[i] == '\xc2' && text[i + 1] == '\xa0';
    text[kept++] = no_break ? ' ' : text[i];
    if (no_break) ++i;
  }
  text.resize(kept);
  return text;
}

// The lines of the last start-up that printed figures, up to where it began to serve.
struct LastStartup {
  std::vector<std::string_view> lines;
  Count starts = 0;
};

LastStartup find_last_startup(std::string_view text) {
  constexpr std::size_t kShortestUsefulLine = 20;
  LastStartup last;
  std::vector<std::string_view> lines;
  bool figures = false;
  bool serving = false;
  const auto close = [&] {
    if (figures || last.starts == 0) last = {std::move(lines), last.starts + 1};
    lines.clear();
    figures = serving = false;
  };
  while (!text.empty()) {
    const std::string_view line(
        text.begin(), std::ranges::find_if(text, [](char c) { return c == '\r' || c == '\n'; }));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (line.size() < kShortestUsefulLine) continue;
    if (figures &&
        mentions_any(line, {"server_args=ServerArgs(", "server_args={",
                            "non-default args: ", "API server version ", "LLM engine (v"}))
      close();
    if (serving) continue;
    lines.push_back(line);
    figures = figures ||
              mentions_any(line, {"Load weight end", "max_total_num_tokens=", "Model loading took",
                                  "KV cache size: ", "Available KV cache memory"});
    serving = figures && mentions_any(line, {"Application startup complete", "fired up and ready"});
  }
  close();
  return last;
}

std::optional<std::string> find_failure(LogLines lines) {
  constexpr std::size_t kLongestMessage = 600;
  for (const std::string_view line : lines) {
    const auto message = text_after(line, "Error: ");
    if (message &&
        mentions_any(*message, {"out of memory", "KV cache", "cache blocks", "state cache",
                                "Not enough memory", "Free memory on device", "max_model_len",
                                "context_length"}))
      // A validation error goes on to quote every argument, keys included.
      return std::string(
          trimmed(message->substr(0, std::min(message->find("[type="), kLongestMessage))));
  }
  return std::nullopt;
}

}  // namespace

StartupLog read_startup_log(std::string_view text) {
  const std::string plain = with_plain_spaces(without_colours(text));
  const LastStartup last = find_last_startup(plain);
  StartupLog log = read_sglang_lines(last.lines);
  if (!log.has_figures() && log.version.empty() && !log.free_before_weights_bytes)
    log = read_vllm_lines(last.lines);
  if (log.has_figures() || !log.model.empty()) log.failure = find_failure(last.lines);
  if (!log.has_figures())
    reject(
        "no vLLM or SGLang start-up figures found; the log must reach the line with 'KV cache "
        "size' or 'max_total_num_tokens', so capture stderr too");
  if (mentions(log.model, "://")) log.model.clear();  // A URL may carry a key.
  log.starts = last.starts;
  return log;
}

}  // namespace kvplan
