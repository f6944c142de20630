# Plain C++: problems, tilings, work plans and the float64 reference.
file(GLOB host_sources CONFIGURE_DEPENDS *.cpp)
add_library(kvplan_kernels STATIC ${host_sources})
target_include_directories(kvplan_kernels PUBLIC ${PROJECT_SOURCE_DIR})
