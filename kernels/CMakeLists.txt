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

# The kernels use std::array, hence relaxed constexpr.
add_library(kvplan_cuda_options INTERFACE)
set(options --expt-relaxed-constexpr -Xfatbin=-compress-all ${code_flags})
if(KVPLAN_WERROR)
  list(APPEND options -Werror=all-warnings)
endif()
target_compile_options(kvplan_cuda_options INTERFACE "$<$<COMPILE_LANGUAGE:CUDA>:${options}>")

# A static library of device code, for the architectures above.
function(kvplan_cuda_library name)
  # CMake 3.25.1 does not know the flag for this standard.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20 PARENT_SCOPE)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20 PARENT_SCOPE)
  add_library(${name} STATIC ${ARGN})
  target_link_libraries(${name} PUBLIC kvplan_kernels CUDA::cudart_static PRIVATE kvplan_cuda_options)
  set_target_properties(${name} PROPERTIES
    CUDA_ARCHITECTURES OFF CUDA_RUNTIME_LIBRARY None UNITY_BUILD OFF)
endfunction()

kvplan_cuda_library(kvplan_kernels_cuda device/attention.cu device/memory.cu)

# Older cards can still fill and read memory, from PTX for the oldest that the toolkit knows.
list(SORT known_codes COMPARE NATURAL)
list(GET known_codes 0 oldest)
set_source_files_properties(device/memory.cu PROPERTIES COMPILE_OPTIONS
  "-gencode=arch=compute_${oldest},code=compute_${oldest};-Wno-deprecated-gpu-targets")
