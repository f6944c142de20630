#include "engines/launcher.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "core/shell.h"
#include "core/text.h"

namespace kvplan {
namespace {

struct EngineMark {
  std::string_view text;  // in the name of its program, module or image
  std::string_view engine;
};
constexpr std::array kEngineMarks = std::to_array<EngineMark>({{"sglang", "sglang"},
                                                               {"trtllm", "trtllm"},
                                                               {"tensorrt-llm", "trtllm"},
                                                               {"llama-server", "llama.cpp"},
                                                               {"llama.cpp", "llama.cpp"},
                                                               {"vllm", "vllm"}});

bool is_python(std::string_view word) {
  return word.substr(word.rfind('/') + 1).starts_with("python");
}

// -c, -lc or -euxc, and not vLLM's -cc or -sc.
bool is_shell_command_flag(std::string_view flag) {
  return flag.ends_with('c') && flag.find_first_not_of("eilux", 1) == flag.size() - 1;
}

std::string_view marked_engine(std::string_view word) {
  if (is_flag(word) || is_assignment(word) || is_python(word)) return {};
  for (const auto& [text, engine] : kEngineMarks)
    if (word.find(text) != std::string_view::npos) return engine;
  return {};
}

// "0.10.2" of vllm/vllm-openai:v0.10.2-x86_64.
std::optional<std::string> image_version(std::string_view word) {
  for (const std::string_view image : {"vllm/vllm-openai:v", "lmsysorg/sglang:v"}) {
    const std::size_t at = word.find(image);
    if (at == std::string_view::npos) continue;
    std::string_view tag = word.substr(at + image.size());
    tag = tag.substr(0, tag.find_first_not_of("0123456789."));
    if (tag.ends_with('.')) tag.remove_suffix(1);
    if (!tag.empty()) return std::string(tag);
  }
  return std::nullopt;
}

// An image may be followed by the program to run in it, and a program by its subcommand.
std::size_t after_program(const std::vector<std::string>& words, std::size_t at) {
  while (at < words.size()) {
    if (is_python(words[at]) && at + 2 < words.size() && words[at + 1] == "-m")
      at += 3;
    else if (is_one_of(words[at], {"vllm", "sglang", "trtllm-serve", "llama-server", "serve"}))
      ++at;
    else
      break;
  }
  return at;
}

}  // namespace

bool is_flag(std::string_view word) {
  return word.size() > 1 && word[0] == '-' &&
         (word[1] == '-' || std::isalpha(static_cast<unsigned char>(word[1])) != 0);
}

bool is_assignment(std::string_view word) {
  const std::size_t end = word.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
  return end > 0 && end != std::string_view::npos && word[end] == '=';
}

// An engine's name in a flag's value (--served-model-name my-vllm) is no launcher, but
// `python -m vllm...` and `docker run --rm vllm/vllm-openai` are.
Launcher find_launcher(const std::vector<std::string>& words) {
  if (words.empty() || is_flag(words[0])) return {};
  bool in_runner = false;  // docker run, srun or the like, whose own flags come first
  for (std::size_t i = 0; i < words.size(); ++i) {
    in_runner = in_runner || words[i].ends_with("run") || words[i] == "exec";
    const std::string_view engine = marked_engine(words[i]);
    const std::string_view before = i > 0 ? words[i - 1] : std::string_view();
    const bool is_value =
        in_runner ? is_one_of(before, {"--name", "-v", "--volume", "--mount", "--entrypoint"})
                  : before.starts_with("--");
    if (engine.empty() || is_value) continue;
    return {after_program(words, i + 1), std::string(engine), image_version(words[i])};
  }
  return {};
}

std::vector<std::string> with_scripts_opened(const std::vector<std::string>& words) {
  std::vector<std::string> opened;
  for (const std::string& word : words) {
    const bool is_value = !opened.empty() && is_flag(opened.back());
    const bool for_shell = is_value && is_shell_command_flag(opened.back());
    const bool may_be_script = for_shell || (!is_value && word.find(" -") != std::string::npos);
    const auto script = may_be_script ? split_shell_words(word) : std::vector<std::string>();
    if (find_launcher(script).word_count == 0) {
      opened.push_back(word);
      continue;
    }
    if (for_shell) opened.pop_back();
    opened.insert(opened.end(), script.begin(), script.end());
  }
  return opened;
}

}  // namespace kvplan
