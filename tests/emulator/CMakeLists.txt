# The kernels' own source, run on the CPU. The second library is the same under ASan and UBSan.
find_package(Boost REQUIRED CONFIG COMPONENTS context)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)

foreach(library kvplan_kernels_emulated kvplan_kernels_sanitized)
  add_library(${library} STATIC EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(${library} PUBLIC kvplan_kernels PRIVATE Boost::context)
  target_include_directories(${library} PUBLIC ..)
  # Device memory has no type: what one kernel writes as words, another reads as floats.
  target_compile_options(${library} PRIVATE -O1 -fno-strict-aliasing)
endforeach()

set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
target_compile_options(kvplan_kernels_sanitized PRIVATE ${sanitizers} -g1)
target_link_options(kvplan_kernels_sanitized INTERFACE ${sanitizers})
