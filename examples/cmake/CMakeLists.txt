cmake_minimum_required(VERSION 3.18)
project(table C)
enable_testing()

add_executable(table_test ../make/table_test.c)
target_compile_options(table_test PRIVATE -g)
target_link_libraries(table_test gc)
add_test(NAME table COMMAND table_test)

# One test with a verdict of its own. Leave this out if you check all of them with `gclens run -- ctest`.
find_program(GCLENS gclens REQUIRED)
add_test(NAME table-gc COMMAND ${GCLENS} run -- $<TARGET_FILE:table_test>)
