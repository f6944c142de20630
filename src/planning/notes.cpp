#include "planning/notes.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.h"

namespace kvplan {
namespace {

std::optional<std::string> clipped_traffic_note(const Lengths& lengths, Tokens context) {
  Count longer = 0;
  Count all = 0;
  for (const Lengths::Bin& bin : lengths.bins) {
    all += bin.conversations;
    if (bin.tokens > context) longer += bin.conversations;
  }
  if (longer == 0) return std::nullopt;
  return fmt::format(
      "{} of the trace's {} ({:.2g}%) exceed the context, so the engine would cut or reject them; "
      "they count as {}.",
      with_commas(longer), counted(all, "conversation"), 100 * ratio(longer, all),
      counted(context, "token"));
}

}  // namespace

double cache_copies(const Deployment& deployment) {
  const Parallel& parallel = deployment.parallel;
  Count held = 0;
  Count needed = 0;
  for (const Layer& layer : deployment.model->layers) {
    const auto elements = [&](const Layer& part) {
      return cache_size(part, deployment.context, deployment.dtype).kv_elements;
    };
    needed = plus(needed, elements(layer));
    held = plus(held, times(elements(shard_layer(layer, parallel)), parallel.tp / parallel.dcp));
  }
  return needed > 0 ? ratio(held, needed) : 1;
}

std::vector<std::string> model_notes(const Model& model, Tokens context) {
  std::vector<std::string> notes = model.notes;
  if (model.what_if) notes.emplace_back("This shape is a what-if: no checkpoint has it.");
  if (model.max_context && context > *model.max_context)
    notes.push_back(fmt::format("A context of {} is a what-if: the model's own limit is {}.",
                                with_commas(context), counted(*model.max_context, "token")));
  return notes;
}

std::vector<std::string> plan_notes(const Plan& plan) {
  const Query& query = plan.query;
  const Deployment& deployment = plan.deployment;
  // A refusal already says what is wrong with the context.
  std::vector<std::string> notes =
      model_notes(*deployment.model, deployment.expected.refusal ? 1 : deployment.context);
  if (query.engine->note) notes.push_back(*query.engine->note);
  notes.insert(notes.end(), deployment.notes.begin(), deployment.notes.end());
  if (const double copies = cache_copies(deployment); copies > 1.01)
    notes.push_back(fmt::format(
        "At --tp {} the cache is held {:.3g} times over, so {:.0f}% of it is waste: a KV head or a "
        "latent is copied, not split. --dcp or --dp avoids that.",
        deployment.parallel.tp, copies, 100 - 100 / copies));
  if (query.gpu.memory_estimated)
    notes.emplace_back(
        "This GPU's total is an estimate; --memory takes what CUDA reports on yours.");
  if (query.shared_prefix > 0 && !deployment.shares_prefixes)
    notes.emplace_back(
        "--shared-prefix saves nothing here: with these flags and this layout the engine stores "
        "the "
        "prefix in every conversation.");
  if (query.lengths)
    if (const auto note = clipped_traffic_note(*query.lengths, deployment.context))
      notes.push_back(*note);
  return notes;
}

}  // namespace kvplan
