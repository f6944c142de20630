# The cases run here on the emulator, and in tests/gpu on a card.
file(GLOB case_sources CONFIGURE_DEPENDS cases/*.cpp)
add_library(kernel_cases OBJECT ${case_sources})
target_link_libraries(kernel_cases PUBLIC test_main kvplan_kernels)
target_compile_options(kernel_cases PRIVATE -O0)

kvplan_test(kernels kernel_cases kvplan_kernels_sanitized)
