#include "sources/config/module_set.h"

#include <algorithm>
#include <array>
#include <utility>

#include "sources/config/name_pattern.h"

namespace kvplan {
namespace {

constexpr std::size_t kMaxPatternLength = 512;

using Respelling = std::pair<std::string_view, std::string_view>;
constexpr std::array<Respelling, 25> kUsualWords{{
    {"backbone", "model"},
    {"transformer", "model"},
    {"llm", "model"},
    {"h", "layers"},
    {"attn", "self_attn"},
    {"attention", "self_attn"},
    {"self_attention", "self_attn"},
    {"mamba", "linear_attn"},
    {"in_proj_qkv", "in_proj"},
    {"in_proj_qkvz", "in_proj"},
    {"block_sparse_moe", "mlp"},
    {"feed_forward", "mlp"},
    {"ffn", "mlp"},
    {"moe", "experts"},
    {"switch_mlp", "experts.0"},
    {"shared_expert", "shared_experts"},
    {"share_expert", "shared_experts"},
    {"shared_mlp", "shared_experts"},
    {"w1", "gate_proj"},
    {"w3", "up_proj"},
    {"w2", "down_proj"},
    {"gate_up_proj", "up_proj"},
    {"head", "lm_head"},
    {"output_layer", "lm_head"},
    {"language_model", "model"},
}};

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

std::string in_usual_words(std::string_view pattern) {
  std::string result;
  while (!pattern.empty()) {
    const std::size_t end = pattern.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_");
    const std::string_view word = pattern.substr(0, std::max<std::size_t>(end, 1));
    const auto* const usual = std::ranges::find(kUsualWords, word, &Respelling::first);
    result += usual == kUsualWords.end() ? word : usual->second;
    pattern.remove_prefix(word.size());
  }
  return replace_all(replace_all(result, "model.model", "model"), "model\\.model", "model");
}

// "*.self_attn.*" says no more than "self_attn".
std::string bare_name(std::string_view glob) {
  glob.remove_prefix(std::min(glob.find_first_not_of("*."), glob.size()));
  glob = glob.substr(0, glob.find_last_not_of("*.") + 1);
  if (glob.ends_with(".weight")) glob.remove_suffix(7);
  return glob == "model.lm_head" ? "lm_head" : std::string(glob);
}

}  // namespace

ModuleSet::ModuleSet(const std::vector<std::string>& patterns) {
  for (const std::string& typed : patterns) {
    if (typed.size() > kMaxPatternLength) {
      skipped_.push_back(typed);
      continue;
    }
    const bool is_expression = typed.starts_with("re:");
    const std::string pattern = in_usual_words(is_expression ? typed.substr(3) : bare_name(typed));
    names_mixers_ |= pattern.find("mixer") != std::string::npos;
    if (!is_expression && pattern.find('*') == std::string::npos) {
      names_.insert(pattern == "model.lm_head" ? "lm_head" : pattern);
      continue;
    }
    const std::string expression =
        is_expression ? pattern
                      : ".*" + replace_all(replace_all(pattern, ".", "\\."), "*", ".*") + "(\\.|$)";
    if (NameMatcher("").matches(expression).has_value()) {
      expressions_.push_back(expression);
      expression_length_ += expression.size();
    } else {
      skipped_.push_back(typed);
    }
  }
}

bool ModuleSet::contains(const std::string& module) const {
  if (contains_spelling(module)) return true;
  // Mistral and Step keep their experts directly in the layer.
  if (module.find("mlp.experts") != std::string::npos &&
      contains_spelling(replace_all(module, "mlp.experts", "experts")))
    return true;
  // Nemotron-H calls a layer's one module its mixer, whatever that is.
  return names_mixers_ &&
         std::ranges::any_of(std::array{"self_attn", "linear_attn", "mlp"}, [&](const char* word) {
           return contains_spelling(replace_all(module, word, "mixer"));
         });
}

bool ModuleSet::contains_spelling(const std::string& module) const {
  NameMatcher matcher(module);
  for (const std::string& expression : expressions_)
    if (matcher.matches(expression).value_or(false)) return true;
  for (std::size_t start = 0; start < module.size() && !names_.empty();) {
    const std::size_t first_end = std::min(module.find('.', start), module.size());
    for (std::size_t end = first_end; end <= module.size(); ++end)
      if ((end == module.size() || module[end] == '.') &&
          names_.contains(module.substr(start, end - start)))
        return true;
    start = first_end + 1;
  }
  return false;
}

}  // namespace kvplan
