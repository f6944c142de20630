#include "report/size_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/text.h"
#include "core/weights.h"
#include "planning/notes.h"
#include "report/json.h"

namespace kvplan {
namespace {

// One term of a conversation's sum.
struct Term {
  std::string kind;
  std::string formula;  // for one layer
  Bytes layer_bytes = 0;
  Count layers = 1;
  Bytes bytes() const { return times(layers, layer_bytes); }
};

// "8 x 128 x 2 B", or with scales in the row "8 x 128 in 1,088 B".
std::string row_formula(const std::string& shape, Count elements, Bytes bytes) {
  return bytes % elements == 0 ? fmt::format("{} x {} B", shape, bytes / elements)
                               : fmt::format("[{} in {} B]", shape, with_commas(bytes));
}

Term attention_term(const Attention& a, Tokens context, const CacheDtype& dtype) {
  std::string kind = attention_name(a);
  if (kind == "GQA" || kind == "MQA")
    kind += fmt::format(", {} for {}", counted(a.kv_heads, "KV head"), a.query_heads);
  if (a.window)
    kind += fmt::format(", {} {}", a.chunked ? "chunk" : "window", with_commas(*a.window));
  if (a.caches == 0) return {kind, "reads an earlier layer's cache"};

  std::string shape = fmt::format("2 x {} x {}", a.kv_heads, a.key_dim);
  if (a.latent)
    shape = fmt::format("({} + {})", a.latent->rank, a.latent->rope_dim);
  else if (a.value_dim != a.key_dim)
    shape = fmt::format("{} x ({} + {})", a.kv_heads, a.key_dim, a.value_dim);
  const Tokens held = std::min(context, a.window.value_or(context));
  return {kind,
          fmt::format("{}{} x {}", a.caches > 1 ? fmt::format("{} caches x ", a.caches) : "",
                      row_formula(shape, token_elements(a), token_bytes(a, dtype)),
                      counted(held, "token")),
          cache_size(Layer{a}, context, dtype).bytes()};
}

Term side_term(const SideCache& side, Tokens context, const CacheDtype& dtype) {
  return {std::string(kind_name(side)),
          fmt::format("{} x {}{}",
                      row_formula(std::to_string(side.width), side.width, entry_bytes(side, dtype)),
                      counted(context, "token"),
                      side.tokens_per_entry > 1 ? fmt::format(" / {}", side.tokens_per_entry) : ""),
          cache_size(Layer{.side_caches = {side}}, context, dtype).bytes()};
}

Term state_term(const State& state) {
  std::vector<std::string> parts;
  if (state.recurrent_elements > 0)
    parts.push_back(fmt::format("{} x {} B", with_commas(state.recurrent_elements),
                                state.recurrent_element_bytes));
  if (state.conv_channels > 0)
    parts.push_back(
        fmt::format("{} x {} x 2 B", with_commas(state.conv_channels), state.conv_taps));
  return {fmt::format("{} state", kind_name(state)), "(" + join(parts, " + ") + ")",
          state_bytes(state)};
}

std::vector<Term> size_terms(const Model& model, Tokens context, const CacheDtype& dtype) {
  std::vector<Term> terms;
  const auto add = [&](const Term& term) {
    const auto same = std::ranges::find_if(
        terms, [&](const Term& t) { return t.kind == term.kind && t.formula == term.formula; });
    if (same == terms.end())
      terms.push_back(term);
    else
      ++same->layers;
  };
  for (const Layer& layer : model.layers) {
    if (layer.attention) add(attention_term(*layer.attention, context, dtype));
    for (const SideCache& side : layer.side_caches) add(side_term(side, context, dtype));
    for (const State& state : layer.states) add(state_term(state));
  }
  return terms;
}

// 2 x layers x KV heads x head size x tokens, as if every layer were the first attention layer.
std::optional<Bytes> textbook_bytes(const Model& model, Tokens context, const CacheDtype& dtype) {
  for (const Layer& layer : model.layers) {
    const auto& a = layer.attention;
    if (!a) continue;
    const Count head_dim = a->latent ? ceil_div(model.hidden_size, a->query_heads) : a->key_dim;
    const Attention plain{a->query_heads, a->latent ? a->query_heads : a->kv_heads, head_dim,
                          head_dim};
    return times(std::ssize(model.layers), context, token_bytes(plain, dtype));
  }
  return std::nullopt;
}

std::string weights_sentence(const Model& model) {
  const Count active = active_parameters(model);
  const bool sparse =
      std::ranges::any_of(model.layers, [](const Layer& l) { return l.mlp.experts > 0; });
  const char* known = model.weights_given ? "as given" : "exact";
  return fmt::format("Weights: {} in {}, {}; {} parameters{}.", format_bytes(weights_bytes(model)),
                     model.weight_format.name,
                     model.exact_weights_bytes ? known : "estimated from the shape",
                     format_parameters(total_parameters(model)),
                     sparse ? fmt::format(", {} active", format_parameters(active)) : "");
}

std::string size_text(const Model& model, Tokens context, const CacheDtype& dtype) {
  const Bytes bytes = cache_size(model.layers, context, dtype).bytes();
  const Bytes token = bytes_per_token(model.layers, dtype);
  std::string text = paragraph(
      fmt::format("{} needs {} for a conversation of {}, and {} ({} bytes) a token, in {}",
                  model.name, format_bytes(bytes), counted(context, "token"), format_bytes(token),
                  with_commas(token), dtype.name));
  text += '\n';
  for (const Term& term : size_terms(model, context, dtype)) {
    text += paragraph(fmt::format("{}: {}", counted(term.layers, "layer"), term.kind), "  ");
    text += paragraph(term.bytes() == 0 ? term.formula
                                        : fmt::format("{} x {} = {}", term.layers, term.formula,
                                                      format_bytes(term.bytes())),
                      "    ");
  }
  text += '\n';
  if (const auto textbook = textbook_bytes(model, context, dtype); textbook && *textbook != bytes)
    text += paragraph(fmt::format("The textbook formula would give {}, {:.2f} times the true size.",
                                  format_bytes(*textbook), ratio(*textbook, bytes)),
                      "  ");
  return text + paragraph(weights_sentence(model), "  ") + notes_text(model_notes(model, context));
}

}  // namespace

std::string render_size(const Model& model, Tokens context, const CacheDtype& dtype,
                        Format format) {
  if (format == Format::text) return size_text(model, context, dtype);
  Table table{{{"kind"}, {"layers", true}, {"formula"}, {"bytes", true}}};
  JsonOut cache = cache_json(model, context, dtype);
  const auto textbook = textbook_bytes(model, context, dtype);
  cache["textbook_bytes"] = textbook ? JsonOut(*textbook) : JsonOut();
  for (const Term& term : size_terms(model, context, dtype)) {
    table.rows.push_back(
        {term.kind, with_commas(term.layers), term.formula, with_commas(term.bytes())});
    cache["terms"].push_back({{"kind", term.kind},
                              {"layers", term.layers},
                              {"formula", term.formula},
                              {"bytes", term.bytes()}});
  }
  if (format != Format::json) return render_table(table, format);
  return render_json(
      {{"model", model_json(model)}, {"cache", cache}, {"notes", model_notes(model, context)}});
}

}  // namespace kvplan
