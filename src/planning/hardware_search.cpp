#include "planning/hardware_search.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <tuple>

#include "core/errors.h"
#include "planning/fit.h"
#include "planning/splits.h"

namespace kvplan {
namespace {

// Cost, then GPUs; an offer without a price comes after those with one.
using Outlay = std::pair<double, Count>;

// To a millionth, so that 3 x 0.1 ties with 0.3.
double hourly_cost(double price, Count gpus) {
  return std::round(price * static_cast<double>(gpus) * 1e6) / 1e6;
}

Outlay outlay_of(const Offer& offer, Count gpus) {
  return {offer.price ? hourly_cost(*offer.price, gpus) : std::numeric_limits<double>::infinity(),
          gpus};
}

bool spans_nodes(const Plan& plan) {
  const Parallel& parallel = plan.deployment.parallel;
  const bool coupled = parallel.expert_replicas > 1 || parallel.mlp_replicas > 1;
  return (coupled ? parallel.gpus() : parallel.tp * parallel.pp) > plan.query.gpu.gpus_per_node;
}

// Without prices, the smaller card stands in for the cheaper one.
auto option_rank(const HardwareOption& option, const std::vector<Offer>& offers) {
  const Plan& plan = option.plan;
  return std::tuple(outlay_of(offers[option.offer], option.gpus), option.crosses_nodes,
                    plan.query.gpu.memory_bytes.value_or(0), option.offer,
                    plan.deployment.parallel.pp, plan.speed ? plan.speed->expected_ms : 0,
                    -plan.capacity.low, -plan.deployment.parallel.tp, plan.deployment.parallel.dcp);
}

void keep_if_nearer(std::optional<Plan>& nearest, const Plan& plan) {
  const auto nearness = [](const Plan& p) {
    const bool timed = p.query.tpot_ms && p.speed && p.capacity.by_memory > 0;
    const double step_ms = timed ? p.speed->expected_ms : std::numeric_limits<double>::max();
    return std::tuple(!p.fits, p.capacity.low, -step_ms, p.deployment.ledger.pool_bytes);
  };
  if (!nearest || nearness(plan) > nearness(*nearest)) nearest = plan;
}

// Takes every split of the walk's next size.
std::vector<HardwareOption> options_of_next_size(SplitWalk& walk, const Offer& offer,
                                                 std::size_t index, Count max_gpus,
                                                 std::optional<Plan>& nearest) {
  std::vector<HardwareOption> options;
  for (const auto size = walk.next_gpus(); walk.next_gpus() == size;) {
    std::optional<Plan> plan = walk.step();
    if (!plan) continue;
    const Count gpus = plan->deployment.parallel.gpus();
    if (gpus > max_gpus) continue;
    if (!plan->fits) {
      keep_if_nearer(nearest, *plan);
      continue;
    }
    const bool crosses = spans_nodes(*plan);
    const auto cost = offer.price ? std::optional(hourly_cost(*offer.price, gpus)) : std::nullopt;
    options.push_back({index, std::move(*plan), gpus, cost, crosses});
  }
  return options;
}

}  // namespace

HardwareSearch search_hardware(const std::vector<Offer>& offers, const SearchLimits& limits) {
  HardwareSearch search;
  std::vector<std::optional<SplitWalk>> walks(offers.size());
  // Offers advance together, cheapest step first, so nothing dearer than the last option shown is
  // ever evaluated.
  std::multimap<Outlay, std::size_t> frontier;
  const auto advance = [&](std::size_t i) {
    if (const auto gpus = walks[i]->next_gpus()) frontier.emplace(outlay_of(offers[i], *gpus), i);
  };
  for (std::size_t i = 0; i < offers.size(); ++i) {
    try {
      keep_if_nearer(search.nearest, walks[i].emplace(offers[i].query, limits).unsplit());
      search.fewest_gpus = std::min(search.fewest_gpus, walks[i]->fewest_gpus());
      advance(i);
    } catch (const InputError& error) {
      search.unjudged.push_back({i, error.what()});
    }
  }

  const bool one_card = std::ranges::all_of(offers, [&](const Offer& offer) {
    return offer.query.gpu.title == offers[0].query.gpu.title;
  });
  const auto rank = [&](const HardwareOption& option) { return option_rank(option, offers); };
  Outlay dearest;
  while (!frontier.empty()) {
    const auto [outlay, i] = *frontier.begin();
    if (std::ssize(search.options) >= limits.top && outlay > dearest) break;
    frontier.erase(frontier.begin());
    auto found = options_of_next_size(*walks[i], offers[i], i, limits.max_gpus, search.nearest);
    if (found.empty() || one_card) advance(i);
    if (found.empty()) continue;
    dearest = outlay;
    if (one_card)
      std::ranges::move(found, std::back_inserter(search.options));
    else
      search.options.push_back(std::move(*std::ranges::min_element(found, {}, rank)));
  }
  for (std::size_t i = 0; i < offers.size(); ++i)
    if (walks[i] && !walks[i]->next_gpus() && walks[i]->rejection())
      search.unjudged.push_back({i, *walks[i]->rejection()});
  if (search.nearest && search.options.empty()) search.nearest = evaluate(search.nearest->query);
  std::ranges::sort(search.options, {}, rank);
  if (std::ssize(search.options) > limits.top) search.options.resize(limits.top);
  return search;
}

}  // namespace kvplan
