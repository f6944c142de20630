#include "cli/make_query.h"

#include <cstdlib>

#include "cli/commands.h"
#include "cli/pasted_line.h"
#include "core/reshape.h"
#include "core/sharding.h"
#include "core/text.h"
#include "core/weights.h"
#include "sources/calibration.h"
#include "sources/file.h"

namespace kvplan {
namespace {

double parse_memory_fraction(std::string_view text) {
  const double fraction = parse_share(text);
  if (fraction == 0) reject("must be above 0");
  return fraction;
}

double parse_risk(std::string_view text) {
  const double risk = parse_share(text);
  if (risk == 1) reject("{} is certainty; write one in a hundred as 1% or 0.01", in_quotes(text));
  return risk;
}

Tokens parse_prefix(std::string_view text) { return trimmed(text) == "0" ? 0 : parse_tokens(text); }

Gpu chosen_gpu(const Options& options, Catalog& catalog, const std::optional<Gpu>& given) {
  const auto find = [&](const std::string& name) {
    return lower_case(name) == "auto" ? local_gpu(catalog) : catalog.gpu(name, options.folder);
  };
  Gpu gpu = given ? *given : options.get("gpu", find).value_or(Gpu{.title = "GPU"});
  if (const auto memory_bytes = options.get("memory", parse_bytes)) {
    gpu.memory_bytes = memory_bytes;
    gpu.memory_estimated = false;
    // A card that differs by a driver's reserve is still the card that nvidia-smi describes.
    if (std::abs(gpu.smi_memory_bytes.value_or(0) - *memory_bytes) > 2 * kGiB)
      gpu.smi_memory_bytes.reset();
    if (!gpu.smi_memory_bytes) gpu.title += " of " + format_bytes(*memory_bytes);
  }
  if (!gpu.memory_bytes && !options.has("kv-pool"))
    reject("say which GPU: --gpu h100 (see `kvplan list gpus`), --gpu auto or --memory 80GB");
  return gpu;
}

}  // namespace

Count parse_ranks(std::string_view text) {
  const Count ranks = parse_integer(text);
  if (ranks < 1 || ranks > kMaxRanks)
    reject("{} is not a whole number from 1 to {}", in_quotes(text), with_commas(kMaxRanks));
  return ranks;
}

Catalog make_catalog(const Options& options) {
  std::vector<std::string> paths;
  if (const char* variable = std::getenv("KVPLAN_PRESETS")) paths = split(variable, ':');
  std::erase(paths, "");
  if (const auto given = options.values.find("presets"); given != options.values.end())
    for (const std::string& path : given->second) paths.push_back(path_in(options.folder, path));
  return Catalog(paths);
}

std::shared_ptr<const Model> make_model(const std::string& source, const Options& options,
                                        Catalog& catalog) {
  auto found = catalog.model(source, options.folder, options.text("as"));
  if (!options.has("attention") && !options.has("window") && !options.has("weight-dtype") &&
      !options.has("weights"))
    return found;
  Model model = *found;
  if (auto reshaped =
          options.get("attention", [&](const auto& text) { return with_attention(model, text); }))
    model = std::move(*reshaped);
  if (const auto window = options.get("window", parse_tokens)) model = with_window(model, *window);
  if (const auto format = options.get("weight-dtype", parse_weight_format))
    model = with_weight_format(std::move(model), *format);
  if (const auto bytes = options.get("weights", parse_bytes)) {
    model.exact_weights_bytes = bytes;
    model.weights_given = true;
  }
  return std::make_shared<Model>(std::move(model));
}

Query make_query(const std::string& source, const Options& options, Catalog& catalog,
                 const std::optional<Gpu>& gpu) {
  Query query;
  query.context = options.get("context", parse_tokens);
  query.conversations = options.get("conversations", parse_count);
  query.kv_dtype = options.get("kv-dtype", parse_cache_dtype);
  query.tp = options.get("tp", parse_ranks);
  query.pp = options.get("pp", parse_ranks);
  query.dp = options.get("dp", parse_ranks);
  query.dcp = options.get("dcp", parse_ranks);
  query.memory_fraction = options.get("memory-fraction", parse_memory_fraction);
  query.kv_pool_bytes = options.get("kv-pool", parse_bytes);
  query.risk = options.get("risk", parse_risk).value_or(query.risk);
  query.shared_prefix = options.get("shared-prefix", parse_prefix).value_or(0);
  query.tpot_ms = options.get("tpot", parse_milliseconds);
  query.engine_args = options.get("engine-args", pasted_words).value_or(query.engine_args);
  if (options.has("risk") && !options.has("lengths")) reject("--risk needs --lengths");

  query.engine = chosen_engine(options, query.engine_args, catalog);
  query.gpu = chosen_gpu(options, catalog, gpu);
  query.model = make_model(source, options, catalog);
  query.model = pasted_model(query, catalog);
  if (const auto path = options.path("calibration")) query.calibration = read_calibration(*path);
  if (const auto path = options.path("lengths")) query.lengths = catalog.lengths(*path);
  return query;
}

const std::vector<std::string>& query_option_names() {
  static const std::vector<std::string> kNames = split(
      "as attention window weight-dtype weights context conversations kv-dtype gpu memory engine "
      "engine-args kv-pool tp pp dp dcp memory-fraction calibration lengths risk shared-prefix "
      "tpot",
      ' ');
  return kNames;
}

}  // namespace kvplan
