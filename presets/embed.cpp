// Build step: embed OUTPUT.cpp PRESET.yaml...
// Parses the presets now, since yaml-cpp would take most of a query's time to do it later.

#include <filesystem>
#include <iostream>

#include "sources/embedded.h"
#include "sources/file.h"

namespace {

std::string packed(const kvplan::Yaml& value) {
  using kvplan::EmbeddedPreset;
  std::string text = fmt::format("{}{}{}{}{}", static_cast<int>(value.kind), value.key,
                                 EmbeddedPreset::kEnd, value.scalar, EmbeddedPreset::kEnd);
  for (const kvplan::Yaml& child : value.children) text += packed(child);
  return text + EmbeddedPreset::kEnd;
}

std::string table_row(const std::filesystem::path& path) {
  const std::string text = kvplan::read_text_file(path, kvplan::kMiB);
  return fmt::format("{{\"{}\", \"{}\", R\"preset({})preset\"sv, R\"preset({})preset\"sv}},\n",
                     path.parent_path().filename().string(), path.stem().string(), text,
                     packed(kvplan::parse_yaml(text, path)));
}

}  // namespace

int main(int argc, char** argv) try {
  std::string source =
      "#include \"sources/embedded.h\"\nusing namespace std::string_view_literals;\n"
      "constexpr kvplan::EmbeddedPreset kPresets[] = {\n";
  for (int i = 2; i < argc; ++i) source += table_row(argv[i]);
  source +=
      "};\nstd::span<const kvplan::EmbeddedPreset> kvplan::embedded_presets() { return kPresets; "
      "}\n";
  kvplan::write_file(argv[1], source);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
