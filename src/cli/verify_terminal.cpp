#include "cli/verify_terminal.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>

namespace kvplan {
namespace {

constexpr std::array kStopSignals{SIGINT, SIGTERM};
std::atomic<int> pending_signal = 0;  // Any of CUDA's threads may be the one to take it.

void note_signal(int signal) { pending_signal = signal; }

}  // namespace

VerifyTerminal::VerifyTerminal(std::FILE* stream)
    : stream_(stream), visible_(isatty(fileno(stream)) != 0) {
  struct sigaction action{};
  action.sa_handler = note_signal;
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  for (std::size_t i = 0; i < kStopSignals.size(); ++i) {
    sigaction(kStopSignals[i], nullptr, &previous_[i]);
    if (previous_[i].sa_handler != SIG_IGN) sigaction(kStopSignals[i], &action, nullptr);
  }
}

VerifyTerminal::~VerifyTerminal() {
  rewrite("");
  for (std::size_t i = 0; i < kStopSignals.size(); ++i)
    sigaction(kStopSignals[i], &previous_[i], nullptr);
  if (const int signal = pending_signal.exchange(0); signal != 0) std::raise(signal);
}

void VerifyTerminal::show(std::string_view activity, double share) {
  if (pending_signal != 0) throw Interrupted();
  rewrite(fmt::format("{} {:.0f}%", activity, 100 * std::clamp(share, 0.0, 1.0)));
}

void VerifyTerminal::rewrite(const std::string& line) {
  if (!visible_ || line == line_) return;
  // Spaces erase on any terminal, with or without escape sequences.
  const std::string text = "\r" + std::string(line_.size(), ' ') + "\r" + line;
  std::fputs(text.c_str(), stream_);
  std::fflush(stream_);
  line_ = line;
}

}  // namespace kvplan
