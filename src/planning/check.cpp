#include "planning/check.h"

#include <algorithm>

#include "planning/capacity.h"
#include "planning/fit.h"
#include "planning/notes.h"
#include "planning/remedies.h"

namespace kvplan {
namespace {

// So that a pool which is exactly 10% free meets a headroom of 10%.
constexpr double kShareRounding = 1e-12;

Finding at_least(Finding::Subject subject, Count required, Count actual) {
  return {subject, static_cast<double>(required), static_cast<double>(actual), actual >= required};
}

// With real traffic, few conversations have the full context; one must be able to.
bool holds_its_context(const Plan& plan) {
  if (!plan.query.lengths) return plan.fits;
  Query single = plan.query;
  single.lengths.reset();
  return count_capacity(single, plan.deployment).low >= 1;
}

std::vector<Finding> findings_for(const Plan& plan, const Requirements& requirements) {
  using enum Finding::Subject;
  std::vector<Finding> findings;
  if (const auto& required = requirements.conversations)
    findings.push_back(at_least(conversations, *required, plan.capacity.low));
  if (const auto& required = requirements.context)
    findings.push_back(
        at_least(context, *required, holds_its_context(plan) ? plan.deployment.context : 0));
  if (const auto& required = requirements.headroom) {
    const double share = pool_headroom(plan.query, plan.deployment).value_or(-1);
    findings.push_back({headroom, *required, share, share + kShareRounding >= *required});
  }
  if (const auto& required = requirements.tpot_ms; required && plan.speed) {
    const double step_ms = plan.speed->expected_ms;
    findings.push_back({tpot, *required, step_ms, step_ms <= *required});
  }
  return findings;
}

bool all_hold(const Plan& plan, const std::vector<Finding>& findings) {
  return plan.fits && std::ranges::all_of(findings, &Finding::holds);
}

void measure_missed_context(Finding& finding, const Plan& plan) {
  Query query = plan.query;
  if (query.lengths) query.conversations.reset();
  finding.actual = static_cast<double>(longest_context(query, plan.deployment).value_or(0));
  finding.holds = finding.actual >= finding.required;
}

}  // namespace

Judgement judge(Query query, const Requirements& requirements) {
  query.conversations = requirements.conversations;
  if (const auto& required = requirements.context) {
    // A requirement only ever lengthens a context that the check or its trace sets.
    const Deployment stated = deploy_for_traffic(query);
    const bool chosen = query.context || query.lengths || stated.context_from_flags;
    if (!chosen || stated.context < *required) query.context = required;
  }
  Judgement judgement{evaluate(query)};
  Plan& plan = judgement.plan;
  if (requirements.tpot_ms) require_speed(plan.deployment, query.gpu, "tpot");
  judgement.findings = findings_for(plan, requirements);
  judgement.holds = all_hold(plan, judgement.findings);
  plan.notes = plan_notes(plan);
  if (!query.lengths || requirements.headroom)
    plan.headroom = pool_headroom(query, plan.deployment);
  if (judgement.holds) return judgement;

  for (Finding& finding : judgement.findings)
    if (finding.subject == Finding::Subject::context && !finding.holds)
      measure_missed_context(finding, plan);
  Plan limited = plan;  // So that a search for splits looks only for quick ones.
  if (query.conversations && !query.tpot_ms) limited.query.tpot_ms = requirements.tpot_ms;
  plan.changes = remedies(limited, [&](const Plan& changed) {
    return changed.fits && all_hold(changed, findings_for(changed, requirements));
  });
  return judgement;
}

}  // namespace kvplan
