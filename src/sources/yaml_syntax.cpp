// Text to Yaml and back. The tree is built from yaml-cpp's events, because its own tree hides
// duplicate keys, merges and second documents, and expands aliases without bound.

#include <yaml-cpp/emitter.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <map>
#include <set>
#include <sstream>

#include "core/text.h"
#include "sources/file.h"
#include "sources/yaml.h"

namespace kvplan {
namespace {

constexpr Bytes kMaxYamlFileBytes = 4 * kMiB;
constexpr Bytes kMaxYamlTreeBytes = 64 * kMiB;
constexpr std::size_t kMaxYamlDepth = 32;

class TreeBuilder : public YAML::EventHandler {
 public:
  explicit TreeBuilder(std::string file) : file_(std::move(file)) {}
  std::vector<Yaml> documents;

  // At a stray comma yaml-cpp reports empty documents for ever, without moving on.
  void OnDocumentStart(const YAML::Mark& mark) override {
    if (std::exchange(document_start_, mark.pos) == mark.pos)
      node(Yaml::Kind::null, mark).fail("not valid YAML: stray punctuation");
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    close(node(Yaml::Kind::null, mark), anchor);
  }
  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& value) override {
    Yaml scalar = node(Yaml::Kind::scalar, mark);
    scalar.scalar = value;
    close(std::move(scalar), anchor);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) node(Yaml::Kind::null, mark).fail("an alias refers to itself");
    charge(found->second, open_.size());
    close(found->second, YAML::NullAnchor);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open_.push_back({node(Yaml::Kind::list, mark), anchor});
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open_.push_back({node(Yaml::Kind::map, mark), anchor});
  }
  void OnSequenceEnd() override { close_collection(); }
  void OnMapEnd() override { close_collection(); }

 private:
  struct Open {
    Yaml value;
    YAML::anchor_t anchor = YAML::NullAnchor;
    std::optional<Yaml> key;  // read, and waiting for its value
    std::set<std::string> keys;
    std::vector<Yaml> merged;
  };

  // Counts a value's memory and depth against the limits.
  void charge(const Yaml& value, std::size_t depth) {
    tree_bytes_ +=
        static_cast<Bytes>(sizeof(Yaml) + file_.size() + value.key.size() + value.scalar.size());
    if (tree_bytes_ > kMaxYamlTreeBytes)
      reject("{}: its values and aliases expand to over {}", value.where(),
             format_bytes(kMaxYamlTreeBytes));
    if (depth > kMaxYamlDepth) reject("{}: nested over {} deep", value.where(), kMaxYamlDepth);
    for (const Yaml& child : value.children) charge(child, depth + 1);
  }

  Yaml node(Yaml::Kind kind, const YAML::Mark& mark) {
    Yaml value{.kind = kind, .file = file_, .line = mark.line + 1};
    charge(value, open_.size());
    return value;
  }

  void close_collection() {
    Open done = std::move(open_.back());
    open_.pop_back();
    for (const Yaml& source : done.merged)
      for (const Yaml& entry : source.entries())
        if (done.keys.insert(entry.key).second) done.value.children.push_back(entry);
    close(std::move(done.value), done.anchor);
  }

  void close(Yaml value, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) {
      charge(value, 0);
      anchors_[anchor] = value;
    }
    if (open_.empty()) {
      if (value.kind != Yaml::Kind::null) documents.push_back(std::move(value));
    } else if (open_.back().value.kind == Yaml::Kind::list) {
      open_.back().value.children.push_back(std::move(value));
    } else {
      add_to_map(open_.back(), std::move(value));
    }
  }

  void add_to_map(Open& map, Yaml value) {
    if (!map.key) {
      if (!map.keys.insert(value.text()).second)
        value.fail(fmt::format("the key {} is given twice", in_quotes(value.scalar)));
      tree_bytes_ -= static_cast<Bytes>(sizeof(Yaml) + file_.size());  // It joins its value.
      map.key = std::move(value);
      return;
    }
    value.key = std::move(map.key->scalar);
    value.line = map.key->line;
    map.key.reset();
    if (value.key != "<<")
      map.value.children.push_back(std::move(value));
    else if (value.kind == Yaml::Kind::list)
      map.merged = std::move(value.children);
    else
      map.merged = {std::move(value)};
  }

  std::string file_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Yaml> anchors_;
  Bytes tree_bytes_ = 0;
  int document_start_ = -1;
};

// yaml-cpp scans every open bracket before its first event, at 240 bytes each.
void check_open_brackets(std::string_view text, const std::string& file) {
  constexpr Count kMostOpen = 10'000;  // far above the depth limit, since quoted ones count too
  Count open = 0;
  int line = 1;
  for (const char c : text) {
    if (c == '\n') ++line;
    if ((c == ']' || c == '}') && open > 0) --open;
    if ((c == '[' || c == '{') && ++open > kMostOpen)
      reject("{}:{}: nested over {} deep", printable(file), line, kMaxYamlDepth);
  }
}

// What a paste or an editor left on the faulty line or the one before, which yaml-cpp does not
// name.
std::string_view syntax_hint(std::string_view text, int line) {
  std::size_t start = 0;
  for (int i = 1; i < line; ++i) start = text.find('\n', start) + 1;
  const std::size_t end = text.find('\n', line > 0 ? text.find('\n', start) + 1 : 0);
  const std::string_view near = text.substr(start, end > start ? end - start : text.size());
  const auto has = [&](std::string_view part) { return near.find(part) != std::string_view::npos; };
  if (has("```")) return "; remove the ``` lines";
  if (has("\u00a0")) return "; replace the no-break spaces with plain ones";
  return has("\t") ? "; indent with spaces, not tabs" : "";
}

}  // namespace

Yaml parse_yaml(std::string_view text, const std::string& file) {
  // YAML ends a line at a lone CR too, but yaml-cpp does not.
  std::string lines(text);
  for (std::size_t at = lines.find('\r'); at != std::string::npos; at = lines.find('\r', at + 1))
    if (lines[at + 1] != '\n') lines[at] = '\n';
  check_open_brackets(lines, file);
  std::istringstream stream(lines);
  TreeBuilder builder(file);
  try {
    YAML::Parser parser(stream);
    while (builder.documents.size() < 2 && parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& error) {
    reject("{}:{}: not valid YAML: {}{}", printable(file), error.mark.line + 1,
           printable(error.msg), syntax_hint(lines, error.mark.line));
  }
  if (builder.documents.empty()) reject("{}:1: the file is empty", printable(file));
  if (builder.documents.size() > 1)
    builder.documents[1].fail("a second YAML document starts here; keep one to a file");
  return std::move(builder.documents[0]);
}

Yaml read_yaml_file(const std::string& path) {
  return parse_yaml(read_text_file(path, kMaxYamlFileBytes), path);
}

std::string yaml_scalar(std::string_view text) {
  YAML::Emitter emitter;  // Inside a flow list, whose quoting rules are the strictest.
  emitter << YAML::Flow << YAML::BeginSeq << std::string(text) << YAML::EndSeq;
  return {emitter.c_str() + 1, emitter.size() - 2};
}

}  // namespace kvplan
