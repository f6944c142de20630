cmake_minimum_required(VERSION 3.22)
project(kvplan VERSION 0.1.0 DESCRIPTION "KV-cache capacity planner" LANGUAGES CXX)

option(KVPLAN_CUDA "Build the kernels when the CUDA Toolkit is found" ON)
option(KVPLAN_STATIC "Link everything but glibc into the binary" ON)
option(KVPLAN_TESTS "Build the tests" OFF)
option(KVPLAN_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
string(REPLACE -O3 -O2 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}") # As fast, built sooner.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

set(warnings -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU) # Both misfire inside std::string and std::optional.
  list(APPEND warnings -Wno-restrict -Wno-maybe-uninitialized)
endif()
if(KVPLAN_WERROR)
  list(APPEND warnings -Werror)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${warnings}>")

set(KVPLAN_HAS_CUDA OFF)
if(KVPLAN_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    enable_language(CUDA)
  endif()
  if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12) # The first with C++20.
    find_package(CUDAToolkit REQUIRED)
    set(KVPLAN_HAS_CUDA ON)
  endif()
endif()
message(STATUS "CUDA support, for kvplan verify: ${KVPLAN_HAS_CUDA}")

find_package(fmt REQUIRED)
add_library(kvplan_fmt INTERFACE)
target_link_libraries(kvplan_fmt INTERFACE $<IF:$<BOOL:${KVPLAN_STATIC}>,fmt::fmt-header-only,fmt::fmt>)

add_subdirectory(kernels)
add_subdirectory(presets)
add_subdirectory(src)
include(src/install.cmake)

if(KVPLAN_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
