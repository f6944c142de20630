#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace kvplan {

// Bad input, or a model whose cache cannot be established. Name the cause and the way out.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Something outside is missing or refusing: a GPU, the Hub, a place to write.
class UnavailableError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <typename... Args>
[[noreturn]] void reject(fmt::format_string<Args...> message, Args&&... args) {
  throw InputError(fmt::format(message, std::forward<Args>(args)...));
}

// Runs `work`, putting `where` (a file, a line, an option) before any InputError's message.
template <typename Work>
auto blaming(std::string_view where, const Work& work) {
  try {
    return work();
  } catch (const InputError& error) {
    reject("{}: {}", where, error.what());
  }
}

}  // namespace kvplan
