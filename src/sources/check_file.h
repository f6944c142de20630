#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/gate.h"
#include "sources/yaml.h"

namespace kvplan {

// One check of kvplan.yaml, with the defaults filled in.
struct CheckEntry {
  struct Setting {
    std::string value;
    int line = 0;
  };
  std::string name;
  int line = 0;
  std::map<std::string, Setting> settings;  // "model" and the long options
  Requirements requirements;
};

struct CheckFile {
  std::vector<std::string> presets;
  std::vector<CheckEntry> checks;  // never empty
};

// Throws InputError, with file and line, for anything that would leave a gate unable to fail.
CheckFile read_check_file(const Yaml& document, const std::vector<std::string>& option_names);

}  // namespace kvplan
