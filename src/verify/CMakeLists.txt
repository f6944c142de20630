add_library(kvplan_verify INTERFACE)
