#pragma once

#include <string>
#include <vector>

#include "cli/options.h"
#include "core/query.h"
#include "sources/catalog.h"

namespace kvplan {

Count parse_ranks(std::string_view text);  // a number of GPUs, from 1 to kMaxRanks

// With the presets of --presets and KVPLAN_PRESETS.
Catalog make_catalog(const Options& options);

// The model after --as, --attention, --window, --weight-dtype and --weights.
std::shared_ptr<const Model> make_model(const std::string& source, const Options& options,
                                        Catalog& catalog);

// Every option holds one value. `gpu` stands in for --gpu, for callers that choose the card.
Query make_query(const std::string& source, const Options& options, Catalog& catalog,
                 const std::optional<Gpu>& gpu = std::nullopt);

// The names of the options that make_query reads.
const std::vector<std::string>& query_option_names();

}  // namespace kvplan
