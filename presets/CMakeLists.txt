# Compiles every <folder>/<name>.yaml into the binary.
add_executable(embed_presets embed.cpp)
target_link_libraries(embed_presets PRIVATE kvplan_yaml)

file(GLOB presets CONFIGURE_DEPENDS */*.yaml)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
add_custom_command(
  OUTPUT ${embedded}
  COMMAND embed_presets ${embedded} ${presets}
  DEPENDS embed_presets ${presets}
  COMMENT "Embedding presets"
  VERBATIM)
add_library(kvplan_presets STATIC ${embedded})
target_link_libraries(kvplan_presets PRIVATE kvplan_core)
