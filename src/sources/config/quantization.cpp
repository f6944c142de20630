#include "sources/config/quantization.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "core/errors.h"
#include "core/text.h"
#include "sources/config/module_set.h"

namespace kvplan {
namespace {

constexpr double kPlainBits = 16;
constexpr double kMxfp4Bits = 4.25;
constexpr std::size_t kMaxSchemes = 16;
constexpr std::size_t kMaxMatchingWork = 100'000'000;

struct WeightScheme {
  std::string name;
  double bits = kPlainBits;  // scales and zero points included
  auto operator<=>(const WeightScheme&) const = default;
};

// ModelOpt's algorithms, and the methods that have one format only. The first match counts.
struct NamedScheme {
  std::string_view word;
  std::string_view name;
  double bits;
};
constexpr std::array<NamedScheme, 12> kNamedSchemes{{
    {"nvfp4", "nvfp4", 4.5},
    {"mxfp4", "mxfp4", kMxfp4Bits},
    {"mxfp8", "mxfp8", 8.25},
    {"w4a", "int4", 4.125},
    {"int4", "int4", 4.125},
    {"fp4", "nvfp4", 4.5},
    {"fp8", "fp8", 8},
    {"float8", "fp8", 8},
    {"int8", "int8", 8},
    {"w8a", "int8", 8},
    {"eetq", "int8", 8},
    {"bitnet", "ternary", 2},
}};

std::optional<WeightScheme> named_scheme(const ConfigValue& algorithm) {
  const std::string text = lower_case(algorithm.text);
  for (const auto& [word, name, bits] : kNamedSchemes)
    if (text.find(word) != std::string::npos) return WeightScheme{std::string(name), bits};
  return std::nullopt;
}

// A scale for each row or tensor is too small to count.
double bits_per_group(const ConfigValue& group_size, double bits) {
  return group_size.number > 0 ? bits / static_cast<double>(group_size.count(1, kMaxDimension)) : 0;
}

double element_bits(const ConfigValue& bits) {
  if (bits.kind != ConfigValue::Kind::number || bits.number < 1 || bits.number > 32)
    bits.fail("a number of bits from 1 to 32");
  return bits.number;
}

// The `weights` of a compressed-tensors group.
WeightScheme group_scheme(const ConfigValue& weights) {
  if (!weights.find("num_bits")) return {};
  const double bits = element_bits(weights["num_bits"]);
  const ConfigValue& group_size = weights["group_size"];
  if (weights["type"].text == "float") {
    const double total = bits + bits_per_group(group_size, 8);
    if (group_size.number == 32) return {fmt::format("mxfp{}", bits), total};
    return {bits == 4 ? "nvfp4" : "fp8", total};
  }
  const bool zero_points = weights["symmetric"].equals(ConfigValue::of_flag(false));
  return {fmt::format("int{}", bits),
          bits + bits_per_group(group_size, 16 + (zero_points ? bits : 0))};
}

WeightScheme bitsandbytes_scheme(const ConfigValue& settings) {
  if (!settings["load_in_4bit"].truthy() && !settings["_load_in_4bit"].truthy())
    return {"bnb-int8", 8};
  // A scale for each 64 weights, in 32 bits or itself quantised to 8.
  return {"bnb-4bit", 4 + (settings["bnb_4bit_use_double_quant"].truthy() ? 8.125 : 32) / 64};
}

WeightScheme integer_scheme(const std::string& method, const ConfigValue& bits,
                            const ConfigValue& group_size) {
  if (element_bits(bits) >= kPlainBits) return {};
  // MLX names no method, and keeps a 16-bit offset where the others pack a zero point.
  const double zero_point = method.empty() ? 16 : bits.number;
  return {method.empty() ? fmt::format("int{}", bits.number) : printable(method),
          bits.number + bits_per_group(group_size, 16 + zero_point)};
}

// For formats with one scheme for all matrices.
std::optional<WeightScheme> sole_scheme(const ConfigValue& settings) {
  const std::string method = lower_case(settings["quant_method"].text);
  if (method == "bitsandbytes" || settings["load_in_4bit"].truthy() ||
      settings["load_in_8bit"].truthy())
    return bitsandbytes_scheme(settings);
  if (auto scheme = named_scheme(settings["mode"]); scheme && method.empty()) return scheme;  // MLX
  if (const ConfigValue* bits =
          settings.find("bits") ? settings.find("bits") : settings.find("w_bit"))
    return integer_scheme(method, *bits, settings["group_size"]);
  if (const ConfigValue* quark = settings["global_quant_config"].find("weight"))
    return (*quark)["dtype"].text == "fp4" ? WeightScheme{"mxfp4", kMxfp4Bits}
                                           : named_scheme((*quark)["dtype"]);
  for (const char* key : {"quant_algo", "qformat_weight"})  // ModelOpt's, and Mistral's
    if (auto scheme = named_scheme(settings[key])) return scheme;
  std::optional<WeightScheme> scheme = named_scheme(settings["quant_method"]);
  if (const auto block = settings["weight_block_size"].items(); scheme && block.size() == 2)
    scheme->bits += bits_per_group(
        block[0],
        bits_per_group(block[1], settings["scale_fmt"].truthy() || block[0].number == 1 ? 8 : 32));
  return scheme;
}

std::vector<std::string> listed_texts(const ConfigValue& list) {
  std::vector<std::string> texts;
  for (const ConfigValue& item : list.items()) texts.push_back(item.text);
  return texts;
}

// Modules with bits of their own, as AutoRound and MLX list them.
std::map<WeightScheme, std::vector<std::string>> modules_with_own_bits(
    const ConfigValue& settings) {
  const std::string method = lower_case(settings["quant_method"].text);
  std::map<WeightScheme, std::vector<std::string>> modules;
  for (const ConfigValue& module : (method.empty() ? settings : settings["extra_config"]).items()) {
    if (!module.find("bits")) continue;
    const ConfigValue& group_size = (module.find("group_size") ? module : settings)["group_size"];
    const WeightScheme scheme =
        named_scheme(module["mode"]).value_or(integer_scheme(method, module["bits"], group_size));
    const bool is_expression = module.key.find_first_of("*\\") != std::string::npos;
    modules[scheme].push_back(is_expression ? "re:" + module.key : module.key);
  }
  return modules;
}

// Which scheme each module has: the first assignment that lists it, else the general one.
class SchemeMap {
 public:
  explicit SchemeMap(const ConfigValue& settings) {
    std::vector<std::string> plain;
    for (const char* key : {"ignore", "ignored_layers", "modules_to_not_convert", "exclude_modules",
                            "exclude", "llm_int8_skip_modules"})
      for (const std::string& pattern : listed_texts(settings[key])) plain.push_back(pattern);
    for (const ConfigValue& exception : settings["dynamic"].items())  // GPTQModel's
      if (exception.key.starts_with("-:")) plain.push_back("re:" + exception.key.substr(2));
    general_ = sole_scheme(settings);

    std::map<std::string, std::vector<std::string>> modules_by_algorithm;
    for (const ConfigValue& module : settings["quantized_layers"].items())
      modules_by_algorithm[module["quant_algo"].text].push_back(module.key);
    for (const auto& [algorithm, modules] : modules_by_algorithm)
      assign(modules, named_scheme(ConfigValue::of_text(algorithm)).value_or(WeightScheme()));
    if (!modules_by_algorithm.empty()) return;  // the rest is as the method leaves it

    assign(plain, {});
    for (const auto& [scheme, modules] : modules_with_own_bits(settings)) assign(modules, scheme);
    for (const ConfigValue& group : settings["config_groups"].items()) {
      const std::vector<std::string> targets = listed_texts(group["targets"]);
      if (std::ranges::find(targets, "Linear") != targets.end())
        general_ = group_scheme(group["weights"]);
      assign(targets, group_scheme(group["weights"]));
    }
  }

  bool understood() const { return general_ || lists_quantised_; }
  std::size_t expression_length() const { return expression_length_; }
  const std::vector<std::string>& skipped() const { return skipped_; }

  const WeightScheme* listed(const std::string& module) const {
    for (const auto& [modules, scheme] : assignments_)
      if (modules.contains(module)) return &scheme;
    return nullptr;
  }
  WeightScheme of(const std::string& module) const {
    const WeightScheme* scheme = listed(module);
    return scheme ? *scheme : general();
  }
  WeightScheme general() const { return general_.value_or(WeightScheme()); }

 private:
  void assign(const std::vector<std::string>& patterns, const WeightScheme& scheme) {
    if (assignments_.size() == kMaxSchemes)
      reject("more than {} quantisation schemes", kMaxSchemes);
    const ModuleSet& modules = assignments_.emplace_back(ModuleSet(patterns), scheme).first;
    skipped_.insert(skipped_.end(), modules.skipped().begin(), modules.skipped().end());
    expression_length_ += modules.expression_length();
    lists_quantised_ |= !scheme.name.empty();
  }

  std::vector<std::pair<ModuleSet, WeightScheme>> assignments_;
  std::optional<WeightScheme> general_;
  bool lists_quantised_ = false;
  std::size_t expression_length_ = 0;
  std::vector<std::string> skipped_;
};

// An FP8 checkpoint may hold its routed experts in four bits.
bool has_mxfp4_experts(const ConfigValue& settings, const ConfigValue& expert_dtype) {
  return std::ranges::any_of(
      std::array{&expert_dtype, &settings["expert_dtype"], &settings["store_dtype"]},
      [](const ConfigValue* dtype) { return dtype->text == "fp4" || dtype->text == "mxfp4"; });
}

std::optional<std::string> declared_cache_dtype(const ConfigValue& settings) {
  const ConfigValue& scheme = settings["kv_cache_scheme"];
  if (scheme.find("num_bits"))
    return scheme["num_bits"].number == 4 && scheme["type"].text == "float"
               ? "nvfp4"
               : group_scheme(scheme).name;
  const auto named = named_scheme(scheme.truthy() ? scheme : settings["kv_cache_quant_algo"]);
  return named ? std::optional(named->name) : std::nullopt;
}

}  // namespace

void apply_quantization(const ConfigValue& settings, const ConfigValue& expert_dtype,
                        const std::vector<Matrix>& matrices, Model& model) {
  model.cache_dtype = declared_cache_dtype(settings);
  const SchemeMap schemes(settings);
  if (!schemes.understood()) {
    if (settings["quant_method"].truthy() || settings["quant_algo"].truthy())
      model.notes.push_back(fmt::format(
          "The weights are counted at 16 bits, since kvplan does not know the quantisation {}; "
          "give their size with --weights.",
          in_quotes(settings["quant_method"].text + settings["quant_algo"].text)));
    return;
  }
  if (schemes.expression_length() * matrices.size() > kMaxMatchingWork)
    reject("the quantisation config lists too many patterns; remove it and give --weights");
  if (!schemes.skipped().empty())
    model.notes.push_back(fmt::format(
        "The weights may be off: kvplan cannot tell which modules the pattern {} covers.",
        in_quotes(schemes.skipped().front())));

  struct Sum {
    double parameters = 0;
    double bits = 0;
    double mean() const { return parameters > 0 ? bits / parameters : kPlainBits; }
  };
  std::map<Matrix::Role, Sum> sums;
  std::map<std::string, double> parameters_by_name;
  const bool experts_only = settings["quant_method"].text == "mxfp4";
  const bool mxfp4_experts = has_mxfp4_experts(settings, expert_dtype);
  for (const Matrix& matrix : matrices) {
    const std::string module = fmt::format("model.layers.{}.{}", matrix.layer, matrix.module);
    const bool routed = matrix.role == Matrix::Role::experts;
    WeightScheme scheme = routed || !experts_only ? schemes.of(module) : WeightScheme();
    if (routed && mxfp4_experts && !schemes.listed(module)) scheme = {"mxfp4", kMxfp4Bits};
    const auto parameters = static_cast<double>(matrix.parameters);
    sums[matrix.role].parameters += parameters;
    sums[matrix.role].bits += parameters * scheme.bits;
    if (!scheme.name.empty()) parameters_by_name[scheme.name] += parameters;
  }

  WeightFormat& format = model.weight_format;
  if (parameters_by_name.empty())
    model.notes.emplace_back(
        "The weights are counted at 16 bits, since kvplan found none of the modules that the "
        "config quantises; give their size with --weights.");
  else
    format.name = std::ranges::max_element(parameters_by_name, {}, [](const auto& entry) {
                    return entry.second;
                  })->first;
  format.mixer_bits = sums[Matrix::Role::mixer].mean();
  format.mlp_bits = sums[Matrix::Role::mlp].mean();
  format.expert_bits = sums[Matrix::Role::experts].mean();
  const bool mlx = settings["quant_method"].is_null() && settings["bits"].truthy();
  if (mlx || settings["lm_head"].truthy()) format.head_bits = schemes.general().bits;
  if (const WeightScheme* head = schemes.listed("lm_head")) format.head_bits = head->bits;
  if (mlx) format.embedding_bits = schemes.of("model.embed_tokens").bits;
}

}  // namespace kvplan
