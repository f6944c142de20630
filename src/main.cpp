#include <cerrno>
#include <cstdio>
#include <cstring>
#include <new>

#include "cli/help.h"
#include "cli/parse_options.h"
#include "core/text.h"

namespace kvplan {
namespace {

enum ExitStatus { kHolds = 0, kFails = 1, kBadInput = 2, kUnavailable = 3, kDefect = 70 };

const CommandSpec& command_named(const std::string& name) {
  std::vector<std::string> names;
  for (const CommandSpec& command : command_specs()) {
    if (command.name == name) return command;
    names.emplace_back(command.name);
  }
  reject("{} is not a command (see `kvplan --help`){}", in_quotes(name), did_you_mean(name, names));
}

Outcome run(const std::vector<std::string>& words) {
  if (words.empty()) throw InputError("give a command\n\n" + std::string(trimmed(overall_help())));
  const std::string& first = words[0];
  if (first == "--version" || first == "-V") return {"kvplan " KVPLAN_VERSION "\n"};
  if (first == "--help" || first == "-h" || first == "help")
    return {words.size() > 1 ? command_help(command_named(words[1])) : overall_help()};
  const CommandSpec& command = command_named(first);
  const Options options = parse_options(command, {words.begin() + 1, words.end()});
  return options.has("help") ? Outcome{command_help(command)} : command.run(options);
}

int complain(ExitStatus status, const char* message, const char* preface = "") {
  std::fprintf(stderr, "kvplan: %s%s\n", preface, message);
  return status;
}

}  // namespace
}  // namespace kvplan

int main(int argc, char** argv) {
  using namespace kvplan;
  try {
    const Outcome outcome = run({argv + 1, argv + argc});
    const std::string& text = outcome.output;
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
      return complain(kUnavailable, std::strerror(errno), "cannot write the output: ");
    return outcome.holds ? kHolds : kFails;
  } catch (const InputError& error) {
    return complain(kBadInput, error.what());
  } catch (const UnavailableError& error) {
    return complain(kUnavailable, error.what());
  } catch (const std::bad_alloc&) {
    return complain(kUnavailable, "out of memory");
  } catch (const std::exception& error) {
    return complain(kDefect, error.what(), "internal error, please report it: ");
  }
}
