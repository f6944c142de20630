#include "support/run_cli.h"

#include <sys/wait.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/shell.h"
#include "support/temp_folder.h"

namespace kvplan {
namespace {

nlohmann::json value_at(const std::string& document, std::string path) {
  std::ranges::replace(path, '.', '/');
  return nlohmann::json::parse(document).at(nlohmann::json::json_pointer('/' + path));
}

}  // namespace

double CliResult::number(const std::string& path) const { return value_at(out, path); }
std::size_t CliResult::size(const std::string& path) const { return value_at(out, path).size(); }

std::string CliResult::text(const std::string& path) const {
  const nlohmann::json value = value_at(out, path);
  return value.is_string() ? value.get<std::string>() : value.dump();
}

std::vector<std::string> CliResult::texts(const std::string& path) const {
  return value_at(out, path);
}

CliResult run_shell(const std::string& line, const std::string& input, const std::string& folder) {
  const TempFolder streams;
  const auto quoted = [](const std::string& word) { return shell_line({word}); };
  const std::string script =
      "export HF_HUB_OFFLINE=1 HF_HOME=" + quoted(streams.path("hub")) +
      " PATH=" + quoted(KVPLAN_BINARY_FOLDER) +
      ":\"$PATH\"; unset KVPLAN_PRESETS HF_HUB_CACHE; exec <" + quoted(streams.write("in", input)) +
      " >" + quoted(streams.path("out")) + " 2>" + quoted(streams.path("err")) + "; cd " +
      quoted(folder.empty() ? streams.path() : folder) + " && " + line;
  const int status = std::system(script.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, streams.read("out"), streams.read("err")};
}

CliResult run_cli(const std::vector<std::string>& args, const std::string& input,
                  const std::string& folder) {
  return run_shell("kvplan " + shell_line(args), input, folder);
}

}  // namespace kvplan
