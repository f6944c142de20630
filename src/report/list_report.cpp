#include "report/list_report.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/weights.h"
#include "planning/compare.h"
#include "report/json.h"

namespace kvplan {

std::string render_models(const std::vector<Model>& models, Format format) {
  const bool plain = format == Format::csv;
  Table table{{{"model"},
               {plain ? "parameters" : "size", true},
               {plain ? "bytes_per_token" : "a token", true},
               {"layout"}}};
  JsonOut list = JsonOut::array();
  for (const Model& model : models) {
    const Bytes token = bytes_per_token(model.layers, default_cache_dtype(model));
    const Count parameters = total_parameters(model);
    table.rows.push_back({model.name,
                          plain ? with_commas(parameters) : format_parameters(parameters),
                          plain ? with_commas(token) : format_bytes(token), layout_name(model)});
    list.push_back(model_json(model));
    list.back()["bytes_per_token"] = token;
  }
  return format == Format::json ? render_json({{"models", list}}) : render_table(table, format);
}

std::string render_gpus(const std::vector<Gpu>& gpus, Format format) {
  Table table{{{"gpu"}, {"card"}, {"memory", true}, {"GB/s", true}, {"TFLOP/s", true}}};
  JsonOut list = JsonOut::array();
  const auto rate = [](std::optional<double> value) {
    return value ? with_commas(rounded(*value)) : "";
  };
  for (const Gpu& gpu : gpus) {
    table.rows.push_back({gpu.name, gpu.title,
                          (gpu.memory_estimated ? "~" : "") + format_gib(*gpu.memory_bytes),
                          rate(gpu.bandwidth_gb_s), rate(gpu.tflops)});
    list.push_back(gpu_json(gpu));
  }
  if (format == Format::json) return render_json({{"gpus", list}});
  return render_table(table, format) +
         (format == Format::text ? "\nMemory is the total that CUDA reports; ~ marks an estimate.\n"
                                 : "");
}

}  // namespace kvplan
