# Compiles every <folder>/<name>.yaml into the binary, as a raw string.
file(GLOB presets CONFIGURE_DEPENDS */*.yaml)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
add_custom_command(
  OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=${embedded} -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS ${presets} embed.cmake
  COMMENT "Embedding presets")
add_library(kvplan_presets STATIC ${embedded})
target_include_directories(kvplan_presets PRIVATE ${PROJECT_SOURCE_DIR}/src)
