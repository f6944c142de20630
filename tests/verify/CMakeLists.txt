# The emulator comes first, so that its launchers are the ones that are linked.
kvplan_test(verify kvplan_kernels_sanitized kvplan_cli test_cli)

add_library(stand_in_nvml MODULE driver/nvml.cpp)
add_dependencies(verify_test stand_in_nvml)
target_compile_definitions(verify_test PRIVATE KVPLAN_NVML="$<TARGET_FILE:stand_in_nvml>")

# These define every CUDA call that verify makes, so the real runtime is not linked.
if(KVPLAN_HAS_CUDA)
  target_sources(verify_test PRIVATE driver/runtime.cpp driver/runtime_test.cpp)
  target_include_directories(verify_test SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
endif()
