# Programs for a real card, started by tests/gpu/run and benchmark.py and not by CTest. They need
# only glibc and the driver, so they can be built on one machine and run on another.
if(NOT KVPLAN_HAS_CUDA)
  return()
endif()

kvplan_cuda_library(kernel_probe ../kernels/cases/probe.cu)
add_library(cuda_rig STATIC cuda_rig.cpp)
target_link_libraries(cuda_rig PUBLIC kvplan_kernels_cuda)
target_link_options(cuda_rig INTERFACE -static-libstdc++ -static-libgcc)

add_executable(gpu_kernels_test card_test.cpp)
target_link_libraries(gpu_kernels_test PRIVATE kernel_cases kernel_probe cuda_rig)
target_compile_options(gpu_kernels_test PRIVATE -O0)

add_executable(gpu_benchmark benchmark.cpp)
target_link_libraries(gpu_benchmark PRIVATE cuda_rig)
