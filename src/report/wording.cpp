#include "report/wording.h"

#include <fmt/core.h>

#include "core/shell.h"
#include "core/text.h"

namespace kvplan {

std::string hardware_name(const Plan& plan) {
  return fmt::format("{} x {}", plan.deployment.parallel.gpus(), plan.query.gpu.title);
}

const std::string& card_name(const Gpu& gpu) { return gpu.name.empty() ? gpu.title : gpu.name; }

std::string engine_name(const Plan& plan) {
  const EngineRules& engine = *plan.query.engine;
  return engine.title + ' ' + (engine.version.empty() ? "engine" : engine.version);
}

std::string load_name(const Plan& plan, Count conversations) {
  const std::string many = counted(conversations, "conversation");
  if (plan.query.lengths) return many + " of the trace's lengths";
  return fmt::format("{} of {}", many, counted(plan.deployment.context, "token"));
}

std::string refusal_phrase(const Deployment& deployment) {
  return deployment.turns_context_away() ? "would turn these conversations away"
                                         : "would not start";
}

std::optional<std::string> refusal_sentence(const Plan& plan) {
  const std::string& engine = plan.query.engine->title;
  if (const auto& refusal = plan.deployment.expected.refusal)
    return fmt::format("{} {} on {}: {}", engine, refusal_phrase(plan.deployment),
                       hardware_name(plan), *refusal);
  if (const auto& refusal = plan.deployment.low.refusal)
    return fmt::format("{} may not start on {}. At the low end of the estimate: {}", engine,
                       hardware_name(plan), *refusal);
  return std::nullopt;
}

std::string launch_text(const Plan& plan) {
  constexpr std::size_t kCommandColumns = 76;
  std::vector<std::string> pieces;  // A flag stays on one line with its value.
  for (const std::string& word : plan.deployment.command) {
    const std::string quoted = printable(shell_line({word}));
    if (pieces.empty() || word.starts_with('-'))
      pieces.push_back(quoted);
    else
      pieces.back() += ' ' + quoted;
  }
  std::vector<std::string> lines;
  for (const std::string& piece : pieces) {
    if (lines.empty() || lines.back().size() + piece.size() + 7 > kCommandColumns)
      lines.push_back(piece);
    else
      lines.back() += ' ' + piece;
  }
  return lines.empty() ? "" : "  " + join(lines, " \\\n    ") + '\n';
}

}  // namespace kvplan
