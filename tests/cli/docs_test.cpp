// Runs the manual. In a `console` block each "$ " line is a command and what follows is its output,
// where "..." stands for any lines. A block with title="name" is a file that later commands use.

#include <filesystem>
#include <fstream>
#include <span>
#include <sstream>

#include "support/catch.h"
#include "support/run_cli.h"
#include "support/temp_folder.h"

namespace kvplan {
namespace {

using Lines = std::vector<std::string>;

Lines lines_of(std::istream&& stream) {
  Lines lines;
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

bool shows(std::span<const std::string> shown, std::span<const std::string> printed) {
  if (shown.empty()) return printed.empty();
  if (shown[0] == "...")
    return shows(shown.subspan(1), printed) ||
           (!printed.empty() && shows(shown, printed.subspan(1)));
  return !printed.empty() && shown[0] == printed[0] && shows(shown.subspan(1), printed.subspan(1));
}

int run_console_block(const Lines& block, const TempFolder& folder) {
  int commands = 0;
  for (auto line = block.begin(); line != block.end(); ++commands) {
    REQUIRE(line->starts_with("$ "));
    std::string command = line++->substr(2);
    while (command.ends_with('\\') && line != block.end()) command += '\n' + *line++;
    Lines shown;
    while (line != block.end() && !line->starts_with("$ ")) shown.push_back(*line++);
    const CliResult result = run_shell(command, "", folder.path());
    INFO("$ " << command << '\n' << result.out << result.err);
    CHECK(shows(shown, lines_of(std::istringstream(result.out + result.err))));
    // "..." must not hide an error.
    if (result.status > 1) CHECK(std::ranges::count(shown, "...") == 0);
  }
  return commands;
}

int run_page(const std::filesystem::path& page) {
  INFO(page);
  const TempFolder folder;
  const Lines lines = lines_of(std::ifstream(page));
  int commands = 0;
  for (auto fence = lines.begin(); fence != lines.end(); ++fence) {
    if (!fence->starts_with("```")) continue;
    const auto end = std::find(fence + 1, lines.end(), "```");
    REQUIRE(end != lines.end());
    const Lines block(fence + 1, end);
    if (const std::size_t quote = fence->find('"'); quote != std::string::npos) {
      std::string content;
      for (const std::string& line : block) content += line + '\n';
      folder.write(fence->substr(quote + 1, fence->size() - quote - 2), content);
    } else if (*fence == "```console") {
      commands += run_console_block(block, folder);
    }
    fence = end;
  }
  return commands;
}

}  // namespace

TEST_CASE("the examples in the README and the manual print what they show") {
  int commands = run_page(KVPLAN_ROOT "/README.md");
  for (const auto& entry : std::filesystem::directory_iterator(KVPLAN_ROOT "/docs"))
    if (entry.path().extension() == ".md") commands += run_page(entry.path());
  CHECK(commands > 0);
}

}  // namespace kvplan
