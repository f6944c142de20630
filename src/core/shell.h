#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kvplan {

// Splits a pasted command line as a POSIX shell would, but expands nothing.
std::vector<std::string> split_shell_words(std::string_view line);

// The reverse: a line that a shell reads back as exactly these words.
std::string shell_line(const std::vector<std::string>& words);

}  // namespace kvplan
