kvplan_library(verify kvplan_planning kvplan_kernels ${CMAKE_DL_LIBS})

# The one file that talks to CUDA, or the one that says it is missing.
if(KVPLAN_HAS_CUDA)
  target_sources(kvplan_verify PRIVATE machine/cuda.cpp)
  target_link_libraries(kvplan_verify PRIVATE kvplan_kernels_cuda)
else()
  target_sources(kvplan_verify PRIVATE machine/no_cuda.cpp)
endif()
