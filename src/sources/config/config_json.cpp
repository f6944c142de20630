#include <nlohmann/json.hpp>

#include "core/errors.h"
#include "core/text.h"
#include "sources/config/value.h"

namespace kvplan {
namespace {

constexpr std::size_t kMaxJsonDepth = 64;
constexpr Count kMaxJsonValues = 2'000'000;
constexpr std::size_t kMaxTextLength = 16384;  // anything longer is prose, which no rule reads

std::string with_non_finite_quoted(std::string_view json) {
  std::string result;
  std::size_t copied = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < json.size(); ++at) {
    const char letter = json[at];
    if (letter == '"') in_string = !in_string;
    if (letter == '\\') ++at;
    if (in_string || (letter != '-' && letter != 'I' && letter != 'N')) continue;
    for (const std::string_view word : {"-Infinity", "Infinity", "NaN"}) {
      if (!json.substr(at).starts_with(word)) continue;
      result += fmt::format("{}\"{}\"", json.substr(copied, at - copied), word);
      copied = at + word.size();
      at = copied - 1;
      break;
    }
  }
  return result.append(json.substr(copied));
}

// Receives nlohmann's parse events.
class ConfigBuilder {
 public:
  ConfigValue root;

  bool null() { return add({}); }
  bool boolean(bool flag) { return add(ConfigValue::of_flag(flag)); }
  bool number_integer(std::int64_t number) { return add(ConfigValue::of_count(number)); }
  bool number_unsigned(std::uint64_t number) {
    return add(ConfigValue::of_number(static_cast<double>(number)));
  }
  bool number_float(double number, const std::string& /*as_typed*/) {
    return add(ConfigValue::of_number(number));
  }
  bool string(const std::string& text) {
    return add(ConfigValue::of_text(text.substr(0, kMaxTextLength)));
  }
  static bool binary(nlohmann::json::binary_t& /*bytes*/) { return false; }
  bool key(std::string& name) {
    open_.back().key = std::move(name);
    return true;
  }
  bool start_object(std::size_t /*size*/) { return start(); }
  bool start_array(std::size_t /*size*/) { return start(); }
  bool end_object() { return add(ConfigValue::of_object(finish())); }
  bool end_array() { return add(ConfigValue::of_list(finish())); }
  static bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                          const std::exception& error) {
    std::string_view what = error.what();
    what.remove_prefix(what.find("] ") + 2);  // the library's own code for the error
    what = what.substr(0, what.find("; last read"));
    reject("not valid JSON; is the file whole? ({})", printable(what.substr(0, 200)));
  }

 private:
  struct Container {
    std::string key;  // of the next child
    std::vector<ConfigValue> children;
  };

  bool start() {
    if (open_.size() == kMaxJsonDepth) reject("nested more than {} levels deep", kMaxJsonDepth);
    open_.emplace_back();
    return true;
  }
  std::vector<ConfigValue> finish() {
    std::vector<ConfigValue> children = std::move(open_.back().children);
    open_.pop_back();
    return children;
  }
  bool add(ConfigValue value) {
    if (++values_ > kMaxJsonValues)
      reject("over {}, too many for a model's config", counted(kMaxJsonValues, "value"));
    if (open_.empty()) {
      root = std::move(value);
    } else {
      value.key = std::move(open_.back().key);
      open_.back().key.clear();
      open_.back().children.push_back(std::move(value));
    }
    return true;
  }

  std::vector<Container> open_;
  Count values_ = 0;
};

}  // namespace

ConfigValue parse_config_json(std::string_view json) {
  if (trimmed(json).empty()) reject("the file is empty");
  if (trimmed(json).substr(0, 4).find('{') == std::string_view::npos)  // past a byte-order mark
    reject("not a model's config, which is one JSON object; give its config.json or its folder");
  ConfigBuilder builder;
  nlohmann::json::sax_parse(with_non_finite_quoted(json), &builder);
  if (!builder.root.is_object()) reject("not a model's config, which is one JSON object");
  return builder.root;
}

}  // namespace kvplan
