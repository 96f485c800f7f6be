find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(nlohmann_json REQUIRED)
find_library(LAVEX_LIBLBFGS lbfgs REQUIRED)
find_library(LAVEX_LIBXGBOOST xgboost REQUIRED)

lavex_sources(sources terminal)
add_library(lavex_terminal STATIC ${sources})
target_link_libraries(lavex_terminal PUBLIC lavex_engine)

lavex_sources(sources modelling/html)
add_library(lavex_html STATIC ${sources})
target_link_libraries(lavex_html PUBLIC lavex_files lavex_terminal)

lavex_sources(sources modelling/score)
add_library(lavex_score STATIC ${sources})
target_link_libraries(lavex_score PUBLIC lavex_files lavex_html nlohmann_json::nlohmann_json)

# Fitting, poll models and the bot's decisions. Poll models register themselves, hence objects.
lavex_sources(sources modelling/fit modelling/polls modelling/bot)
add_library(lavex_models OBJECT ${sources})
target_link_libraries(lavex_models PUBLIC lavex_files lavex_terminal ${LAVEX_LIBLBFGS}
                                   PRIVATE Eigen3::Eigen ICU::uc)
target_compile_options(lavex_models PRIVATE -O3)

lavex_sources(sources modelling/learn)
add_library(lavex_learn STATIC ${sources})
target_link_libraries(lavex_learn PUBLIC lavex_files lavex_html lavex_json
  PRIVATE lavex_models Eigen3::Eigen nlohmann_json::nlohmann_json ${LAVEX_LIBXGBOOST})
target_compile_options(lavex_learn PRIVATE -fno-math-errno)

add_library(lavex_process STATIC cli/client/process.cpp)
target_include_directories(lavex_process PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(lavex_process PRIVATE fmt::fmt)

add_library(lavex_table_flags STATIC cli/client/table_flags.cpp)
target_link_libraries(lavex_table_flags PUBLIC lavex_files lavex_json)

lavex_sources(sources cli/client)
list(FILTER sources EXCLUDE REGEX "/(process|table_flags)\\.cpp$")
add_library(lavex_client STATIC ${sources})
target_link_libraries(lavex_client PUBLIC lavex_api lavex_process lavex_table_flags lavex_terminal
                                   nlohmann_json::nlohmann_json)

# Subcommands and benchmark suites register themselves, so they are a program's own sources.
function(lavex_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE lavex_client lavex_models CLI11::CLI11)
  # Requests are made on one thread and freed on another, which glibc's allocator is slow at.
  if(NOT LAVEX_SANITIZERS)
    find_library(LAVEX_JEMALLOC jemalloc REQUIRED)
    target_link_libraries(${name} PRIVATE ${LAVEX_JEMALLOC})
  endif()
endfunction()

add_library(lavex_main OBJECT cli/main.cpp)
target_link_libraries(lavex_main PUBLIC lavex_process PRIVATE CLI11::CLI11)
target_compile_definitions(lavex_main PRIVATE LAVEX_VERSION="${PROJECT_VERSION}")

# `lavex` hands `learn` and `predict` to this program, so that the server does not load XGBoost.
lavex_sources(sources cli/learn)
add_executable(lavex-learn ${sources})
target_link_libraries(lavex-learn PRIVATE lavex_learn lavex_main lavex_table_flags)

lavex_sources(sources cli)
list(FILTER sources EXCLUDE REGEX "/cli/(client/[^/]*|learn/[^/]*|main\\.cpp)$")
lavex_program(lavex ${sources})
target_link_libraries(lavex PRIVATE lavex_main lavex_score)
target_compile_definitions(lavex PRIVATE LAVEX_VERSION="${PROJECT_VERSION}")

# The example markets are built in, as pairs of a name and a text.
file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/markets/*.csv)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${examples})
set(pairs "")
foreach(example IN LISTS examples)
  file(READ ${example} text)
  cmake_path(GET example STEM name)
  string(APPEND pairs "{\"${name}\", R\"csv(${text})csv\"},\n")
endforeach()
file(CONFIGURE OUTPUT example_markets.inc CONTENT "@pairs@" @ONLY)
target_include_directories(lavex_client PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# The rest is for benchmarks and tests, and is not installed.

lavex_sources(sources bench/workload)
add_library(lavex_workload STATIC EXCLUDE_FROM_ALL ${sources})
target_link_libraries(lavex_workload PUBLIC lavex_engine)
target_compile_options(lavex_workload PRIVATE -O2)

# Scratch folders and a scratch PostgreSQL.
add_library(lavex_scratch STATIC EXCLUDE_FROM_ALL bench/postgres.cpp bench/scratch.cpp)
target_link_libraries(lavex_scratch PUBLIC lavex_process PRIVATE fmt::fmt)

if(LAVEX_TESTS)
  lavex_sources(sources bench)
  list(FILTER sources EXCLUDE REGEX "/bench/(workload/[^/]*|postgres\\.cpp|scratch\\.cpp)$")
  lavex_program(lavex-bench ${sources})
  target_link_libraries(lavex-bench PRIVATE lavex_scratch lavex_workload)
  # The suites that go over HTTP start the real server.
  add_dependencies(lavex-bench lavex lavex-learn)
endif()
