#pragma once

#include <array>
#include <csignal>
#include <cstdio>
#include <exception>
#include <string>
#include <string_view>

namespace kvplan {

class Interrupted : public std::exception {
 public:
  const char* what() const noexcept override { return "interrupted"; }
};

// While it lives, Ctrl-C and SIGTERM wait for the next report of progress, so that the run unwinds
// and frees the card; a second one does not wait. When it goes, the signal takes its course.
class VerifyTerminal {
 public:
  explicit VerifyTerminal(std::FILE* stream);
  VerifyTerminal(const VerifyTerminal&) = delete;
  VerifyTerminal& operator=(const VerifyTerminal&) = delete;
  ~VerifyTerminal();

  // Rewrites one line, if the stream is a terminal. Throws Interrupted after a signal.
  void show(std::string_view activity, double share);

 private:
  void rewrite(const std::string& line);

  std::FILE* stream_;
  bool visible_;
  std::string line_;
  std::array<struct sigaction, 2> previous_{};
};

}  // namespace kvplan
