#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engines/flags.h"
#include "engines/vllm_settings.h"

namespace kvplan {

// A pasted vLLM command line. The keep_ readers also note the flag for the launch command, under
// the first of its names.
class VllmFlags : public Flags {
 public:
  VllmFlags(const std::vector<std::string>& words, VllmSettings& settings)
      : Flags(words, {"vllm"}), settings_(settings) {}

  // To vLLM, 32k is 32,000 and 32K is 32,768.
  std::optional<Count> size(Names names);

  std::optional<std::string> keep_text(Names names);
  std::string keep_choice(Names names, Names choices);  // the first choice is the default
  std::optional<Count> keep_count(Names names);
  std::optional<bool> keep_toggle(std::string_view on, std::string_view off);
  std::optional<std::string> keep_environment(std::string_view name);

  // One setting of a flag that takes a JSON object, given in the object or as --flag.key.
  std::optional<std::string> keep_field(Names names, std::string_view key);

  // Refuses a JSON object with a key outside `known`.
  void allow_fields(Names names, Names known);

  // Refuses the flags that were not read, unless they leave GPU memory alone.
  void refuse_unread() const;

 private:
  VllmSettings& settings_;
};

// `value` in lower case. Throws InputError, naming the flag, unless it is among the choices.
std::string vllm_choice(std::string_view flag, const std::optional<std::string>& value,
                        Flags::Names choices);

// Sets the model as served, the activation width and the cache's type.
void read_vllm_precision(const Query& query, VllmFlags& flags, VllmSettings& settings);

// Sets the runner, its graphs and the attention backend; after the precision and the budget.
void read_vllm_execution(const Query& query, VllmFlags& flags, VllmSettings& settings);

void read_vllm_speculation(const Query& query, VllmFlags& flags, VllmSettings& settings);

// What --kv-cache-dtype calls a type; nothing where `auto` gives it.
std::optional<std::string> vllm_cache_flag(const VllmSettings& settings);

}  // namespace kvplan
