find_package(doctest REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(lavex_test_main STATIC main.cpp)
target_link_libraries(lavex_test_main PUBLIC doctest::doctest)
target_compile_definitions(lavex_test_main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)

# Builds the folder `name` into the program `name_test`, linked with the other arguments.
function(lavex_test name)
  lavex_sources(sources ${name})
  add_executable(${name}_test ${sources})
  target_link_libraries(${name}_test PRIVATE lavex_test_main ${ARGN})
  # Tests open their files relative to the checkout.
  add_test(NAME ${name} COMMAND ${name}_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

find_package(hwy REQUIRED)
lavex_test(engine lavex_workload nlohmann_json::nlohmann_json hwy::hwy)
lavex_test(scenario lavex_workload)
lavex_test(factors lavex_workload)
lavex_test(analysis lavex_workload)
lavex_test(position lavex_workload)
lavex_test(shares lavex_workload nlohmann_json::nlohmann_json)
foreach(name scenario factors analysis position shares)
  target_sources(${name}_test PRIVATE engine/oracle.cpp)
endforeach()

find_package(SQLite3 REQUIRED)
lavex_test(simulation lavex_service lavex_scratch lavex_workload SQLite::SQLite3)
lavex_test(storage lavex_service lavex_scratch)

lavex_test(files lavex_files)
lavex_test(scoring lavex_engine)
lavex_test(learn lavex_learn)

add_subdirectory(fuzz)
