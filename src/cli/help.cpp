#include "cli/help.h"

#include "core/text.h"

namespace kvplan {
namespace {

constexpr std::string_view kPurpose = "how many LLM conversations fit on a GPU";
constexpr std::string_view kModelHelp =
    "MODEL is a preset (kvplan list models), a preset file, a config.json, a model folder, a GGUF "
    "file, or a Hugging Face id or URL. Sizes carry a unit: GB is 10^9 bytes and GiB 2^30.";
constexpr std::string_view kExitHelp =
    "Exit status: 0 it fits; 1 it does not, or a check failed; 2 bad input; 3 no GPU, no Hub or a "
    "failed write.";

std::string definition(const std::string& term, std::string_view meaning, std::size_t column) {
  return paragraph(meaning, std::string(column, ' ')).replace(2, term.size(), term);
}

std::string option_term(const OptionSpec& option) {
  return std::string(trimmed(fmt::format("--{} {}", option.name, option.value)));
}

std::string option_meaning(const OptionSpec& option, const CommandSpec& command) {
  if (option.name != "format") return std::string(option.help);
  return fmt::format("{}: {}", option.help, join(split(command.formats, ' ')));
}

std::string roff_line(std::string_view text) {
  std::string line = "\\&";
  for (const char c : text) line += c == '-' ? std::string("\\-") : std::string(1, c);
  return line + '\n';
}

}  // namespace

std::string overall_help() {
  std::string text = fmt::format("kvplan: {}\n\nUsage: kvplan COMMAND [OPTIONS]\n\n", kPurpose);
  for (const CommandSpec& command : command_specs())
    text += definition(std::string(command.name), command.summary, 12);
  return text +
         "\nStart with:\n  kvplan fit llama-3-8b --gpu h100 --context 8k\n  kvplan fit --help\n\n" +
         paragraph(kModelHelp) + '\n' + paragraph(kExitHelp);
}

std::string command_help(const CommandSpec& command) {
  std::string text = fmt::format("{}\nUsage: kvplan {} {} [OPTIONS]\n\nExamples:\n{}\n\n",
                                 paragraph(command.summary), command.name, command.operands,
                                 indented(command.examples));
  if (command.operands.starts_with("MODEL")) text += paragraph(kModelHelp) + '\n';
  text += "Options:\n";
  for (const OptionSpec& option : command.options())
    text += definition(option_term(option), option_meaning(option, command), 27);
  return text + definition("-h, --help", "This help", 27);
}

std::string man_page() {
  std::string page = fmt::format(
      ".TH KVPLAN 1 \"\" \"kvplan {}\"\n.SH NAME\nkvplan \\- {}\n.SH SYNOPSIS\n"
      ".B kvplan\nCOMMAND [OPTIONS]\n.SH DESCRIPTION\n{}.PP\n{}.SH COMMANDS\n",
      KVPLAN_VERSION, kPurpose, roff_line(kModelHelp), roff_line(kExitHelp));
  for (const CommandSpec& command : command_specs()) {
    page += fmt::format(".SS \"kvplan {} {}\"\n{}.PP\n.nf\n", command.name, command.operands,
                        roff_line(command.summary));
    for (const std::string& example : split(command.examples, '\n')) page += roff_line(example);
    page += ".fi\n";
    for (const OptionSpec& option : command.options())
      page +=
          ".TP\n.B " + roff_line(option_term(option)) + roff_line(option_meaning(option, command));
  }
  return page;
}

}  // namespace kvplan
