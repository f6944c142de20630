#include <algorithm>
#include <array>
#include <cstdlib>

#include "cli/commands.h"
#include "cli/make_query.h"
#include "core/text.h"
#include "planning/explain.h"
#include "report/explain_report.h"
#include "sources/calibration.h"
#include "sources/engine_log.h"
#include "sources/file.h"
#include "sources/log_text.h"

namespace kvplan {
namespace {

// "Gemma-3-4B-it-AWQ-4bit" has the cache of "gemma-3-4b".
std::string base_model_name(const std::string& name) {
  constexpr std::array<std::string_view, 12> kQuantizations{
      "awq",   "gptq",  "qat",   "int4", "int8",      "fp8",
      "nvfp4", "mxfp4", "w4a16", "w8a8", "autoround", "quantized"};
  std::vector<std::string> kept;
  for (const std::string& word : split(lower_case(name), '-')) {
    if (std::ranges::count(kQuantizations, word) > 0) break;
    if (word != "it" && word != "instruct") kept.push_back(word);
  }
  return join(kept, "-");
}

// The log's own name for the model, then what a path on the server suggests. A log never gets to
// name a URL, or a file other than a model's.
std::vector<std::string> logged_model_names(const std::string& logged) {
  if (logged.empty() || mentions(logged, "://")) return {};
  std::vector<std::string> parts = split(logged, '/');
  std::erase(parts, "");
  if (parts.empty()) return {};
  std::vector<std::string> names;
  const bool hub_id = parts.size() == 2 && !logged.starts_with('/') && !logged.starts_with('.');
  if (hub_id || path_exists(path_in(logged, "config.json"))) names.push_back(logged);
  for (const std::string& part : parts)
    if (part.starts_with("models--")) names.push_back(part.substr(part.rfind("--") + 2));
  names.push_back(parts.back());
  names.push_back(base_model_name(parts.back()));
  std::erase(names, "");
  return names;
}

std::optional<std::string> find_logged_model(const StartupLog& log, Catalog& catalog,
                                             std::vector<std::string>& notes) {
  std::string problem = "the log names no model that kvplan can look up";
  bool first = true;
  for (const std::string& name : logged_model_names(log.model)) {
    try {
      const auto model = catalog.model(name);
      if (name != log.model && !lower_case(log.model).ends_with(lower_case(name)))
        notes.push_back(fmt::format(
            "The model is taken to be {}, from its name; --model names another.", model->name));
      return name;
    } catch (const std::runtime_error& error) {
      if (std::exchange(first, false)) problem = error.what();
    }
  }
  notes.push_back(fmt::format("Give --model to set kvplan's figures beside these ({}).", problem));
  return std::nullopt;
}

// Cards differ in memory by more than a log rounds.
Gpu gpu_with_memory(Bytes total_bytes, Catalog& catalog, std::vector<std::string>& notes) {
  Gpu nearest{.title = format_gib(total_bytes) + " GPU"};
  Bytes distance = 100 * kMiB;
  for (const std::string& name : catalog.gpu_names()) {
    const Gpu gpu = catalog.gpu(name);
    if (const Bytes d = std::abs(gpu.memory_bytes.value_or(0) - total_bytes); d < distance) {
      nearest = gpu;
      distance = d;
    }
  }
  if (nearest.name.empty()) nearest.memory_bytes = total_bytes;
  notes.push_back(fmt::format("The card is taken to be {}, from its memory; --gpu names another.",
                              nearest.title));
  return nearest;
}

std::string logged_engine(const StartupLog& log, const Options& options) {
  const std::string typed = lower_case(options.text("engine").value_or(log.engine));
  if (!typed.starts_with(log.engine))
    reject("this is a {} log, but --engine says {}", log.engine, in_quotes(typed));
  return mentions(typed, "@") || log.version.empty() ? typed : log.engine + "@" + log.version;
}

std::optional<Query> logged_query(const StartupLog& log, Options options,
                                  std::vector<std::string>& notes) {
  Catalog catalog = make_catalog(options);
  options.set("engine", logged_engine(log, options));
  const auto source =
      options.has("model") ? options.text("model") : find_logged_model(log, catalog, notes);
  if (!source) return std::nullopt;
  if (options.has("gpu") || options.has("memory")) return make_query(*source, options, catalog);
  if (log.total_bytes > 0)
    return make_query(*source, options, catalog, gpu_with_memory(*log.total_bytes, catalog, notes));
  notes.emplace_back(
      "The log does not say which GPU this is, so kvplan starts from the logged pool. Give "
      "--gpu to have it predict the pool too.");
  options.set("kv-pool", "1GiB");  // explain_log replaces it with the log's
  return make_query(*source, options, catalog, Gpu{});
}

}  // namespace

Outcome run_explain(const Options& options) {
  const std::string& path = options.operands.at(0);
  const std::string text = read_text_file(path, kMaxLogBytes);
  const StartupLog log = blaming(path == "-" ? "standard input" : printable(path),
                                 [&] { return read_startup_log(text); });

  std::vector<std::string> notes;
  const std::optional<Query> query = logged_query(log, options, notes);
  Explanation explanation;
  try {
    explanation = explain_log(log, query);
  } catch (const InputError& error) {
    explanation = explain_log(log, std::nullopt);
    notes = {fmt::format("kvplan has no figures of its own here: {}.", error.what())};
  }
  if (const auto save = options.path("save")) {
    write_file(*save, write_calibration(calibration_from(explanation)));
    notes.push_back(fmt::format("Saved; add --calibration {} to fit or check.", *save));
  }
  explanation.notes.insert(explanation.notes.end(), notes.begin(), notes.end());
  return {render_explanation(explanation, options.format()), !log.failure};
}

}  // namespace kvplan
