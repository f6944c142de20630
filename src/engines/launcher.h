#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kvplan {

// The start of a pasted line, up to the engine's own words: `docker run ... IMAGE`, `vllm serve`.
struct Launcher {
  std::size_t word_count = 0;  // 0 where the line names no engine
  std::string engine;
  std::optional<std::string> version;  // from the tag of the engine's own image
};
Launcher find_launcher(const std::vector<std::string>& words);

// Opens a line that was quoted as one word, as in `sh -c "vllm serve ..."`.
std::vector<std::string> with_scripts_opened(const std::vector<std::string>& words);

bool is_flag(std::string_view word);
bool is_assignment(std::string_view word);

}  // namespace kvplan
