#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engines/flag_object.h"
#include "engines/flags.h"
#include "engines/vllm/settings.h"

namespace kvplan {

// A pasted vLLM command line.
class VllmFlags : public Flags {
 public:
  using Flags::Flags;

  // To vLLM, 32k is 32,000 and 32K is 32,768.
  std::optional<Count> size(Names names);

  std::string keep_choice(Names names, Names choices);  // the first choice is the default

  // The settings of a flag that takes a JSON object, given in the object or as --flag.key. Refuses
  // one whose first key is not among `known`, unless that is empty.
  FlagFields keep_object(Names names, Names known);

  // Refuses the flags that were not read, unless they leave GPU memory alone.
  void refuse_unread() const;
};

std::optional<std::string> field_of(const FlagFields& fields, std::string_view key);

// `value` in lower case. Throws InputError, naming the flag, unless it is among the choices.
std::string vllm_choice(std::string_view flag, const std::optional<std::string>& value,
                        Flags::Names choices);

// Sets the model as served, and what is loaded beside it or left on the host.
void read_vllm_weights(const Query& query, VllmFlags& flags, VllmSettings& settings);

// Sets the activation width, then the weights, then the cache's type.
void read_vllm_precision(const Query& query, VllmFlags& flags, VllmSettings& settings);

// Sets the runner, its graphs and the attention backend; after the precision and the budget.
void read_vllm_execution(const Query& query, VllmFlags& flags, VllmSettings& settings);

void read_vllm_speculation(const Query& query, VllmFlags& flags, VllmSettings& settings);

// What --kv-cache-dtype calls a type; nothing where `auto` gives it.
std::optional<std::string> vllm_cache_flag(const VllmSettings& settings);

}  // namespace kvplan
