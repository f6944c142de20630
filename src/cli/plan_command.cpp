#include <algorithm>
#include <map>

#include "cli/commands.h"
#include "cli/make_query.h"
#include "core/secrets.h"
#include "core/text.h"
#include "planning/fit.h"
#include "planning/notes.h"
#include "report/plan_report.h"

namespace kvplan {
namespace {

constexpr std::size_t kLongestSearchList = 32;
constexpr double kHighestPrice = 1e12;

struct PricedCard {
  std::string typed;
  std::string name;
  double price = 0;
};

PricedCard parse_price(const std::string& item, Catalog& catalog) {
  const std::size_t equals = item.rfind('=');
  if (equals == std::string::npos)
    reject("{} is not GPU=N; write h100=2.5, with a decimal point", in_quotes(item));
  const std::string typed(trimmed(item.substr(0, equals)));
  const double price = parse_number(trimmed(item.substr(equals + 1)));
  if (price <= 0 || price > kHighestPrice)
    reject("{} needs a price above 0 and at most 10^12", in_quotes(item));
  return {typed, catalog.gpu(typed).name, price};
}

std::vector<PricedCard> read_prices(const Options& options, Catalog& catalog) {
  std::vector<PricedCard> cards;
  for (const std::string& item : options.list("price")) {
    const PricedCard card = blaming("--price", [&] { return parse_price(item, catalog); });
    if (std::ranges::count(cards, card.name, &PricedCard::name) > 0)
      reject("--price gives {} twice", in_quotes(card.name));
    cards.push_back(card);
  }
  return cards;
}

// Without repeats, in the order given.
std::vector<std::string> search_list(const Options& options, const std::string& name) {
  std::vector<std::string> items;
  for (const std::string& item : options.list(name)) {
    if (std::ranges::count(items, item) == 0) items.push_back(item);
    if (name != "gpu" && items.size() > kLongestSearchList)
      reject("--{} lists more than {} values", name, kLongestSearchList);
  }
  return items;
}

SearchLimits read_search_limits(const Options& options) {
  const auto sizes = [&](const std::string& name) {
    std::vector<Count> counts;
    for (const std::string& item : search_list(options, name))
      counts.push_back(blaming("--" + name, [&] { return parse_ranks(item); }));
    return counts;
  };
  SearchLimits limits{.tp = sizes("tp"), .pp = sizes("pp"), .dp = sizes("dp"), .dcp = sizes("dcp")};
  limits.max_gpus = options.get("max-gpus", parse_ranks).value_or(limits.max_gpus);
  limits.top = options.get("top", parse_count).value_or(limits.top);
  return limits;
}

// One set of `fit` options for each card and cache type.
std::vector<Options> offer_options(const Options& options, const std::vector<PricedCard>& prices,
                                   const Catalog& catalog) {
  std::vector<std::string> cards = search_list(options, "gpu");
  if (!options.has("gpu"))
    for (const PricedCard& card : prices) cards.push_back(card.typed);
  if (cards.empty())
    cards = options.has("memory") ? std::vector{std::string()} : catalog.gpu_names();
  std::vector<std::string> dtypes = search_list(options, "kv-dtype");
  if (dtypes.empty()) dtypes.emplace_back();

  Options common = options;
  for (const char* name : {"tp", "pp", "dp", "dcp"}) common.values.erase(name);
  std::vector<Options> offers;
  for (const std::string& card : cards) {
    for (const std::string& dtype : dtypes) {
      Options& offer = offers.emplace_back(common);
      if (!card.empty()) offer.set("gpu", card);
      if (!dtype.empty()) offer.set("kv-dtype", dtype);
    }
  }
  return offers;
}

std::vector<std::string> fit_arguments(Options options, const Plan& plan) {
  const Query& query = plan.query;
  for (const auto& [name, size] :
       {std::pair{"tp", query.tp}, {"pp", query.pp}, {"dp", query.dp}, {"dcp", query.dcp}})
    if (size) options.set(name, std::to_string(*size));
  if (!options.has("context") && query.context)
    options.set("context", std::to_string(*query.context));
  if (options.has("engine-args")) options.set("engine-args", without_secrets(query.engine_args));
  std::vector<std::string> names = query_option_names();
  names.emplace_back("presets");
  std::vector<std::string> args = {options.operands[0]};
  for (const std::string& name : names) {
    for (const std::string& value : options.values[name]) {
      if (value.starts_with('-'))
        args.push_back(fmt::format("--{}={}", name, value));
      else
        args.insert(args.end(), {"--" + name, value});
    }
  }
  return args;
}

// JSON gives each option as a whole `fit` object; the other formats show much less.
Plan completed_plan(Plan plan, Format format) {
  if (format == Format::json) return with_details(std::move(plan));
  plan.notes = plan_notes(plan);
  return plan;
}

std::vector<std::string> unjudged_notes(const HardwareSearch& search,
                                        const std::vector<Offer>& offers) {
  std::map<std::string, std::vector<std::string>> cards_by_reason;
  for (const auto& [offer, reason] : search.unjudged) {
    std::vector<std::string>& cards = cards_by_reason[reason];
    const std::string& title = offers[offer].query.gpu.title;
    if (std::ranges::count(cards, title) == 0) cards.push_back(title);
  }
  std::vector<std::string> notes;
  notes.reserve(cards_by_reason.size());
  for (const auto& [reason, cards] : cards_by_reason)
    notes.push_back(fmt::format("Left out for {}: {}.", join(cards), reason));
  return notes;
}

}  // namespace

Outcome run_plan(const Options& options) {
  if (!options.has("conversations")) reject("say how many must fit: --conversations 100");
  Catalog catalog = make_catalog(options);
  const std::vector<PricedCard> prices = read_prices(options, catalog);
  const SearchLimits limits = read_search_limits(options);
  const std::vector<Options> offered = offer_options(options, prices, catalog);
  std::vector<Offer> offers;
  for (const Options& one : offered) {
    Offer& offer = offers.emplace_back(Offer{make_query(options.operands[0], one, catalog)});
    const auto priced = std::ranges::find(prices, offer.query.gpu.name, &PricedCard::name);
    if (priced != prices.end()) offer.price = priced->price;
  }

  HardwareSearch search = search_hardware(offers, limits);
  if (search.unjudged.size() == offers.size()) reject("{}", search.unjudged.front().reason);
  PlanReport report{.nearest = std::move(search.nearest),
                    .conversations = *offers.front().query.conversations,
                    .max_gpus = limits.max_gpus,
                    .fewest_gpus = search.fewest_gpus,
                    .notes = unjudged_notes(search, offers)};
  for (HardwareOption& option : search.options) {
    option.plan = completed_plan(std::move(option.plan), options.format());
    std::vector<std::string> args = fit_arguments(offered[option.offer], option.plan);
    report.entries.push_back({std::move(option), std::move(args)});
  }
  return {render_plan(report, options.format()), !report.entries.empty()};
}

}  // namespace kvplan
