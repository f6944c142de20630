# Built only on request, by tests/fuzz/run, since it needs clang.
add_executable(fuzz_parsers EXCLUDE_FROM_ALL parsers.cpp)
target_include_directories(fuzz_parsers PRIVATE ..)
target_link_libraries(fuzz_parsers PRIVATE kvplan_planning kvplan_sources)
target_link_options(fuzz_parsers PRIVATE -fsanitize=fuzzer)
