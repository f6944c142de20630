#include "report/compare_labels.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/text.h"
#include "report/wording.h"

namespace kvplan {
namespace {

constexpr std::array kDimensions = std::to_array<Dimension>({
    {"model", "{}", false, [](const ComparisonRow& r) { return r.plan.deployment.model->name; }},
    {"attention", "{}", false, [](const ComparisonRow& r) { return r.attention; }},
    {"gpu", "{}", false, [](const ComparisonRow& r) { return card_name(r.plan.query.gpu); }},
    {"tp", "tp {}", true,
     [](const ComparisonRow& r) { return std::to_string(r.plan.deployment.parallel.tp); }},
    {"cache", "{} cache", false,
     [](const ComparisonRow& r) { return r.plan.deployment.dtype.name; }},
    {"context", "{} tokens", true,
     [](const ComparisonRow& r) { return with_commas(r.plan.deployment.context); }},
});

std::string labelled(const Dimension& dimension, const ComparisonRow& row) {
  return fmt::format(fmt::runtime(dimension.label), dimension.value(row));
}

}  // namespace

bool Dimension::varies(const std::vector<ComparisonRow>& rows) const {
  const std::string first = value(rows[0]);
  return std::ranges::any_of(rows, [&](const auto& row) { return value(row) != first; });
}

std::span<const Dimension> dimensions() { return kDimensions; }

std::string what_is_common(const std::vector<ComparisonRow>& rows, bool with_context) {
  std::vector<std::string> parts;
  for (const Dimension& dimension : kDimensions)
    if (!dimension.varies(rows) && dimension.title != std::string_view("attention") &&
        (with_context || dimension.title != std::string_view("context")))
      parts.push_back(labelled(dimension, rows[0]));
  const Query& query = rows[0].plan.query;
  parts.push_back(engine_name(rows[0].plan));
  if (query.conversations)
    parts.push_back(counted(*query.conversations, "conversation") + " wanted");
  return join(parts);
}

std::vector<std::string> row_labels(const std::vector<ComparisonRow>& rows) {
  std::vector<std::vector<std::string>> parts(rows.size());
  for (const Dimension& dimension : kDimensions)
    if (dimension.title != std::string_view("context") && dimension.varies(rows))
      for (std::size_t i = 0; i < rows.size(); ++i)
        parts[i].push_back(labelled(dimension, rows[i]));
  std::vector<std::string> labels;
  labels.reserve(rows.size());
  for (const auto& row : parts)
    labels.push_back(row.empty() ? rows[0].plan.deployment.model->name : join(row));
  return labels;
}

}  // namespace kvplan
