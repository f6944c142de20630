#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kvplan::llama_cpp {

// These leave GPU memory alone: sampling, serving, logging, threads, and caches in host memory.
std::string_view harmless_flags();

// LLAMA_ARG_CTX_SIZE=8192 among the words stands for --ctx-size=8192.
std::vector<std::string> variables_as_flags(const std::vector<std::string>& words);

bool parse_switch(std::string_view text);  // on, 1, enabled, true and their opposites

}  // namespace kvplan::llama_cpp
