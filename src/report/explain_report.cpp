#include "report/explain_report.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/shell.h"
#include "core/text.h"
#include "report/json.h"
#include "report/wording.h"

namespace kvplan {
namespace {

std::string logged_engine_title(const StartupLog& log) {
  std::string title = log.engine == "vllm" ? "vLLM" : "SGLang";
  if (log.version.empty()) return title;
  return log.version_inferred ? fmt::format("{} (about {})", title, log.version)
                              : title + " " + log.version;
}

std::vector<std::string> logged_words(const StartupLog& log) {
  std::vector<std::string> words;
  for (const auto& flag : log.flags) words.insert(words.end(), flag.begin(), flag.end());
  return words;
}

std::string percent_off(double planned, double logged) {
  const std::string text = fmt::format("{:+.1f}%", 100 * (planned / logged - 1));
  return text.substr(1) == "0.0%" ? text.substr(1) : text;
}

std::string explanation_headline(const Explanation& e) {
  const StartupLog& log = e.log;
  const std::string engine = logged_engine_title(log);
  if (log.failure) return fmt::format("{} did not start: {}", engine, *log.failure);
  if (!log.tokens) return fmt::format("The log ends before {} gives its capacity.", engine);
  std::string said =
      fmt::format("{} logged a cache of {} tokens", engine, with_commas(*log.tokens));
  if (!e.predicted()) return said + ".";
  const Deployment& d = e.plan->deployment;
  const Tokens planned = d.expected.logged_tokens.value_or(0);
  const bool inside = d.low.logged_tokens <= log.tokens && log.tokens <= d.high.logged_tokens;
  return fmt::format("{}; kvplan predicts {} ({}), and the log is {} its range.", said,
                     with_commas(planned),
                     percent_off(static_cast<double>(planned), static_cast<double>(*log.tokens)),
                     inside ? "inside" : "outside");
}

std::string figure_text(double value, LoggedFigure::Unit unit) {
  if (unit == LoggedFigure::Unit::times) return fmt::format("{:.2f}x", value);
  return unit == LoggedFigure::Unit::bytes ? format_gib(rounded(value))
                                           : with_commas(rounded(value));
}

Table figures_table(const Explanation& e) {
  Table table{.columns = {{"one GPU"}, {"log", true}}};
  if (e.plan) table.columns.insert(table.columns.end(), {{"kvplan", true}, {"difference", true}});
  for (const LoggedFigure& figure : e.figures) {
    auto& row =
        table.rows.emplace_back(std::vector{figure.label, figure_text(figure.logged, figure.unit)});
    if (figure.planned) row.push_back(figure_text(*figure.planned, figure.unit));
    if (figure.planned && figure.logged > 0)
      row.push_back(percent_off(*figure.planned, figure.logged));
    row.resize(table.columns.size());
  }
  return table;
}

std::vector<std::string> explanation_notes(const Explanation& e) {
  std::vector<std::string> notes;
  if (const auto& capacity = e.in_logged_pool)
    notes.push_back(
        fmt::format("The logged pool holds {} of {} tokens in steady decode, limited by {}.",
                    counted(capacity->conversations, "conversation"),
                    with_commas(e.plan->deployment.context), capacity->limited_by));
  if (e.plan) notes.insert(notes.end(), e.plan->notes.begin(), e.plan->notes.end());
  notes.insert(notes.end(), e.notes.begin(), e.notes.end());
  return notes;
}

template <typename T>
JsonOut or_null(const std::optional<T>& value) {
  return value ? JsonOut(*value) : JsonOut(nullptr);
}

std::string explanation_json(const Explanation& e) {
  const StartupLog& log = e.log;
  const auto known = [](const std::string& text) {
    return text.empty() ? JsonOut(nullptr) : JsonOut(text);
  };
  JsonOut object = e.plan ? fit_json(*e.plan) : JsonOut::object();
  object["logged"] = {{"engine", log.engine},
                      {"version", known(log.version)},
                      {"version_inferred", log.version_inferred},
                      {"model", known(log.model)},
                      {"args", logged_words(log)},
                      {"failure", or_null(log.failure)},
                      {"tokens", or_null(log.tokens)},
                      {"concurrency", or_null(log.concurrency)},
                      {"kv_pool_bytes", or_null(log.pool_bytes)},
                      {"total_bytes", or_null(log.total_bytes)},
                      {"free_before_weights_bytes", or_null(log.free_before_weights_bytes)},
                      {"weights_bytes", or_null(log.weights_bytes)},
                      {"activation_bytes", or_null(log.activation_bytes)},
                      {"non_torch_bytes", or_null(log.non_torch_bytes)},
                      {"graph_bytes", or_null(log.graph_bytes)},
                      {"max_length", or_null(log.max_length)},
                      {"max_requests", or_null(log.max_requests)},
                      {"state_slots", or_null(log.state_slots)}};
  object["explanation"] = {
      {"predicted", e.predicted()},
      {"conversations_in_logged_pool",
       e.in_logged_pool ? JsonOut(e.in_logged_pool->conversations) : JsonOut(nullptr)},
      {"causes", e.causes},
      {"notes", e.notes}};
  return render_json(object);
}

}  // namespace

std::string render_explanation(const Explanation& e, Format format) {
  if (format == Format::json) return explanation_json(e);
  const auto block = [](const std::string& text) { return paragraph(printable(text), "  "); };
  std::string out = paragraph(printable(explanation_headline(e))) + "\n";
  if (!e.log.model.empty()) out += block("Model: " + e.log.model);
  if (e.predicted())
    out += block(
        fmt::format("Planned as: {} on {}", e.plan->query.model->name, hardware_name(*e.plan)));
  if (!e.log.flags.empty()) out += block("Flags: " + shell_line(logged_words(e.log)));
  if (!e.figures.empty()) out += "\n" + indented(render_table(figures_table(e), format));
  if (!e.causes.empty()) out += "\nWhy the log differs:\n";
  for (const std::string& cause : e.causes) out += block(cause);
  out += "\n";
  for (const std::string& note : explanation_notes(e)) out += block(note);
  return out;
}

}  // namespace kvplan
