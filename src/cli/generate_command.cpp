// Shell completions, from the option table and the presets.

#include "cli/help.h"
#include "core/shell.h"
#include "core/text.h"
#include "sources/embedded.h"

namespace kvplan {
namespace {

// The words that complete a placeholder, between spaces.
std::string completion_words(std::string_view placeholder, const CommandSpec& command) {
  if (placeholder.starts_with("MODEL")) return join(embedded_names("models"), " ");
  if (placeholder == "GPU") return join(embedded_names("gpus"), " ") + " auto";
  if (placeholder == "ENGINE") return join(embedded_names("engines"), " ") + " ideal";
  if (placeholder == "FORMAT") return std::string(command.formats);
  if (placeholder == "VARIANT") return "mha gqa:8 mqa mla";
  if (placeholder == "DTYPE") return "bf16 fp16 fp32 fp8 int8 int4 nvfp4 q8_0 q4_0";
  return placeholder.find('|') == std::string_view::npos ? "" : join(split(placeholder, '|'), " ");
}

std::string command_words() {
  std::vector<std::string> names;
  for (const CommandSpec& command : command_specs()) names.emplace_back(command.name);
  return join(names, " ");
}

// A case statement that sets $choices from $command, $previous and $current, in bash and zsh alike.
std::string choices_case() {
  std::string script = fmt::format(
      "  case $command:$previous:$current in\n    :*) choices='{}' ;;\n", command_words());
  for (const CommandSpec& command : command_specs()) {
    std::string flags = "--help";
    for (const OptionSpec& option : command.options()) {
      flags += fmt::format(" --{}", option.name);
      if (!option.value.empty())
        script += fmt::format("    {}:--{}:*) choices='{}' ;;\n", command.name, option.name,
                              completion_words(option.value, command));
    }
    script += fmt::format("    {0}:*:-*) choices='{1}' ;;\n    {0}:*) choices='{2}' ;;\n",
                          command.name, flags, completion_words(command.operands, command));
  }
  return script + "  esac\n";
}

std::string bash_completion() {
  return "_kvplan() {\n"
         "  local command='' choices='' previous=$3 current=$2\n"
         "  ((COMP_CWORD > 1)) && command=${COMP_WORDS[1]}\n" +
         choices_case() +
         "  mapfile -t COMPREPLY < <(compgen -W \"$choices\" -- \"$current\")\n"
         "}\ncomplete -o default -F _kvplan kvplan\n";
}

std::string zsh_completion() {
  return "#compdef kvplan\n"
         "  local command='' choices='' previous=$words[CURRENT-1] current=$words[CURRENT]\n"
         "  ((CURRENT > 2)) && command=$words[2]\n" +
         choices_case() + "  compadd -- ${=choices} || _files\n";
}

std::string fish_completion() {
  std::string script;
  const auto quoted = [](std::string_view text) { return shell_line({std::string(text)}); };
  for (const CommandSpec& command : command_specs()) {
    script += fmt::format("complete -c kvplan -n __fish_use_subcommand -f -a {} -d {}\n",
                          command.name, quoted(command.summary));
    const std::string start =
        fmt::format("complete -c kvplan -n '__fish_seen_subcommand_from {}'", command.name);
    script += fmt::format("{} -a '{}'\n", start, completion_words(command.operands, command));
    for (const OptionSpec& option : command.options()) {
      const std::string value = fmt::format(" {} -a '{}'", option.value == "FILE" ? "-r" : "-x",
                                            completion_words(option.value, command));
      script += fmt::format("{} -l {}{} -d {}\n", start, option.name,
                            option.value.empty() ? "" : value, quoted(option.help));
    }
  }
  return script;
}

}  // namespace

Outcome run_generate(const Options& options) {
  const std::string what = lower_case(options.operands[0]);
  if (what == "bash") return {bash_completion()};
  if (what == "zsh") return {zsh_completion()};
  if (what == "fish") return {fish_completion()};
  if (what != "man") reject("generate takes bash, zsh, fish or man, not {}", in_quotes(what));
  return {man_page()};
}

}  // namespace kvplan
