# Plain C++: problems, tilings, work plans and the float64 reference.
file(GLOB host_sources CONFIGURE_DEPENDS *.cpp)
add_library(kvplan_kernels STATIC ${host_sources})
target_include_directories(kvplan_kernels PUBLIC ${PROJECT_SOURCE_DIR})
# The reference runs over whole conversations, which is slow unoptimised even in a test.
set_source_files_properties(reference.cpp PROPERTIES COMPILE_OPTIONS -O2)

if(NOT KVPLAN_HAS_CUDA)
  return()
endif()

set(KVPLAN_GPU_CODES "80;86;89;90a;100;120" CACHE STRING "GPU architectures to build kernels for")
execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE known_codes)
string(REGEX MATCHALL "[0-9]+" known_codes "${known_codes}")

# The source differs only below and from 8.9 on, so most architectures share a front-end pass.
# The newest portable PTX goes in too, for cards that are newer than the toolkit.
set(code_flags)
set(portable 80)
foreach(code IN LISTS KVPLAN_GPU_CODES)
  string(REGEX MATCH "[0-9]+" number ${code})
  if(NOT number IN_LIST known_codes)
    continue()
  elseif(NOT code STREQUAL number)
    set(source ${code})
  elseif(number LESS 89)
    set(source 80)
  else()
    set(source 89)
    set(portable 89)
  endif()
  list(APPEND code_flags -gencode=arch=compute_${source},code=sm_${code})
endforeach()
list(APPEND code_flags -gencode=arch=compute_${portable},code=compute_${portable})

# CMake 3.25.1 does not know the flag for this standard.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
add_library(kvplan_kernels_cuda STATIC device/attention.cu device/memory.cu)
target_link_libraries(kvplan_kernels_cuda PUBLIC kvplan_kernels CUDA::cudart_static)
set_target_properties(kvplan_kernels_cuda PROPERTIES CUDA_ARCHITECTURES OFF UNITY_BUILD OFF)
# The kernels use std::array, hence relaxed constexpr.
target_compile_options(kvplan_kernels_cuda PRIVATE --expt-relaxed-constexpr
  -Xfatbin=-compress-all ${code_flags} $<$<BOOL:${KVPLAN_WERROR}>:-Werror=all-warnings>)

# Older cards can still fill and read memory, from PTX for the oldest that the toolkit knows.
list(SORT known_codes COMPARE NATURAL)
list(GET known_codes 0 oldest)
set_source_files_properties(device/memory.cu PROPERTIES COMPILE_OPTIONS
  "-gencode=arch=compute_${oldest},code=compute_${oldest};-Wno-deprecated-gpu-targets")
