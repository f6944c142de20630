#include "sources/calibration.h"

#include "core/text.h"
#include "sources/yaml.h"

namespace kvplan {
namespace {

Bytes parse_correction(std::string_view text) {
  const Bytes bytes = parse_integer(text);
  if (bytes < -64 * kGiB || bytes > 64 * kGiB) reject("no overhead is off by over 64 GiB");
  return bytes;
}

}  // namespace

Calibration read_calibration(const std::string& path) {
  const Yaml document = read_yaml_file(path);
  check_format(document, 1);
  document.allow_keys({"format", "engine", "version", "model", "parameters", "gpu", "tp", "pp",
                       "correction_bytes", "estimate_bytes"});
  return {.engine = lower_case(document.at("engine").text()),
          .version = document.text_or("version"),
          .model = document.text_or("model"),
          .gpu = document.text_or("gpu"),
          .tp = document.at("tp").as(parse_count),
          .pp = document.at("pp").as(parse_count),
          .correction_bytes = document.at("correction_bytes").as(parse_correction),
          .estimate_bytes = document.get("estimate_bytes", parse_integer),
          .parameters = document.at("parameters").as(parse_integer)};
}

std::string write_calibration(const Calibration& c) {
  return fmt::format(
      "# Written by `kvplan explain --save`, for --calibration.\n"
      "format: 1\nengine: {}\nversion: {}\nmodel: {}\nparameters: {}\ngpu: {}\ntp: {}\npp: {}\n"
      "# The pool that kvplan predicted, less the one in the log, for one GPU.\n"
      "correction_bytes: {}\n{}",
      yaml_scalar(c.engine), yaml_scalar(c.version), yaml_scalar(c.model), c.parameters,
      yaml_scalar(c.gpu), c.tp, c.pp, c.correction_bytes,
      c.estimate_bytes
          ? fmt::format("# The weights and overhead that it had predicted.\nestimate_bytes: {}\n",
                        *c.estimate_bytes)
          : "");
}

}  // namespace kvplan
