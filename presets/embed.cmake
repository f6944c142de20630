file(GLOB presets ${CMAKE_CURRENT_LIST_DIR}/*/*.yaml)
set(rows "")
foreach(path IN LISTS presets)
  string(REGEX MATCH "([^/]+)/([^/]+)\\.yaml$" _ "${path}")
  file(READ "${path}" text)
  string(APPEND rows "{\"${CMAKE_MATCH_1}\", \"${CMAKE_MATCH_2}\", R\"preset(${text})preset\"sv},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"sources/embedded.h\"
using namespace std::string_view_literals;
constexpr kvplan::EmbeddedPreset kPresets[] = {
${rows}};
std::span<const kvplan::EmbeddedPreset> kvplan::embedded_presets() { return kPresets; }
")
