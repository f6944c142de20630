#include "cli/parse_options.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "core/text.h"

namespace kvplan {
namespace {

// CLI11 takes the words in reverse, and would read "--x=" as "--x" with the next word as its value.
std::vector<std::string> for_cli11(const std::vector<std::string>& words) {
  std::vector<std::string> stack;
  for (const std::string& word : words) {
    if (word.starts_with("--") && word.find('=') == word.size() - 1)
      stack.insert(stack.end(), {word.substr(0, word.size() - 1), ""});
    else
      stack.push_back(word);
  }
  std::ranges::reverse(stack);
  return stack;
}

[[noreturn]] void reject_option(const CommandSpec& command, const std::string& word) {
  std::vector<std::string> names;
  for (const OptionSpec& option : command.options())
    names.push_back(fmt::format("--{}", option.name));
  const std::string name = word.substr(0, word.find('='));
  std::string hint = did_you_mean(name, names);
  if (hint.empty() && std::ranges::count(names, "--engine-args") > 0)
    hint = "; an engine's own flags go inside --engine-args \"...\"";
  reject("{0} has no option {1} (see `kvplan {0} --help`){2}", command.name, in_quotes(name), hint);
}

void check_operands(const CommandSpec& command, const std::vector<std::string>& operands) {
  if (operands.empty() && !command.operands.starts_with('['))
    reject("{} needs {}, as in: {}", command.name, command.operands,
           split(command.examples, '\n')[0]);
  if (operands.size() > 1 && !command.operands.ends_with("..."))
    reject("{} takes one {}, but also got {}; quote a value that has spaces", command.name,
           command.operands, in_quotes(operands[1]));
}

// The stray words may hold a key, so they are not repeated.
void check_quoted_engine_args(const std::vector<std::string>& words, const Options& options) {
  const auto option = std::ranges::find(words, "--engine-args");
  if (words.end() - option < 3 || option[1].find(' ') != std::string::npos) return;
  if (options.operands.size() > 1 && std::ranges::count(options.operands, option[2]) > 0)
    reject("put the engine's flags in quotes: --engine-args \"--max-model-len 8192\"");
}

void check_output_format(const CommandSpec& command, const Options& options) {
  const auto format = options.get("format", lower_case);
  if (!format) return;
  const std::vector<std::string> formats = split(command.formats, ' ');
  if (std::ranges::count(formats, *format) == 0)
    reject("--format: {} writes {}, not {}{}", command.name, join(formats), in_quotes(*format),
           did_you_mean(*format, formats));
  if (options.has("json") && *format != "json") reject("--json contradicts --format {}", *format);
}

}  // namespace

Options parse_options(const CommandSpec& command, const std::vector<std::string>& words) {
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  app.add_flag("-h,--help");
  for (const OptionSpec& option : command.options()) {
    const std::string flag = fmt::format("--{}", option.name);
    // Declaring an option costs time, so only those that were typed are.
    if (std::ranges::none_of(words, [&](const std::string& w) { return w.starts_with(flag); }))
      continue;
    if (option.value.empty())
      app.add_flag(flag)->disable_flag_override();
    else
      app.add_option(flag)->take_all();
  }
  try {
    app.parse(for_cli11(words));
  } catch (const CLI::ParseError& error) {
    reject("{} (see `kvplan {} --help`)", printable(error.what()), command.name);
  }

  Options options;
  for (const CLI::Option* option : app.get_options())
    if (option->count() > 0) options.values[option->get_lnames()[0]] = option->results();
  if (options.has("help")) return options;
  bool only_operands = false;
  for (const std::string& word : app.remaining()) {
    if (!only_operands && word == "--")
      only_operands = true;
    else if (!only_operands && word.size() > 1 && word[0] == '-')
      reject_option(command, word);
    else
      options.operands.push_back(word);
  }
  check_quoted_engine_args(words, options);
  check_operands(command, options.operands);
  check_output_format(command, options);
  return options;
}

}  // namespace kvplan
