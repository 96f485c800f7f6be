find_package(CLI11 REQUIRED)
find_package(CURL REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

lavex_sources(sources workload)
add_library(lavex_workload STATIC ${sources})
target_link_libraries(lavex_workload PUBLIC lavex_engine)
target_compile_options(lavex_workload PRIVATE -O2)

# Child processes, scratch folders and a scratch PostgreSQL, for benchmarks and tests.
set(scratch_sources ${CMAKE_CURRENT_SOURCE_DIR}/bench/postgres.cpp
                    ${CMAKE_CURRENT_SOURCE_DIR}/bench/process.cpp)
add_library(lavex_scratch STATIC ${scratch_sources})
target_include_directories(lavex_scratch PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(lavex_scratch PRIVATE fmt::fmt)

lavex_sources(sources terminal)
add_library(lavex_terminal STATIC ${sources})
target_link_libraries(lavex_terminal PUBLIC lavex_engine)

lavex_sources(sources score)
add_library(lavex_score STATIC ${sources})
target_link_libraries(lavex_score PUBLIC lavex_files lavex_terminal)

# Fitting, poll models and the bot's decisions. Poll models register themselves, hence objects.
find_package(Eigen3 REQUIRED NO_MODULE)
find_library(LAVEX_LIBLBFGS lbfgs REQUIRED)
lavex_sources(sources fit polls bot)
add_library(lavex_models OBJECT ${sources})
target_link_libraries(lavex_models PUBLIC lavex_files lavex_terminal ${LAVEX_LIBLBFGS}
                                   PRIVATE Eigen3::Eigen)
target_compile_options(lavex_models PRIVATE -O3)

# Subcommands and benchmark suites register themselves, so they are linked as objects.
lavex_sources(sources bench cli client)
list(REMOVE_ITEM sources ${scratch_sources})
add_executable(lavex ${sources})
target_link_libraries(lavex PRIVATE lavex_api lavex_score lavex_workload CLI11::CLI11 CURL::libcurl)
target_link_libraries(lavex PRIVATE lavex_models lavex_scratch)
# Requests are made on one thread and freed on another, which glibc's allocator is slow at.
if(NOT LAVEX_SANITIZERS)
  find_library(LAVEX_JEMALLOC jemalloc REQUIRED)
  target_link_libraries(lavex PRIVATE ${LAVEX_JEMALLOC})
endif()
target_compile_definitions(lavex PRIVATE LAVEX_VERSION="${PROJECT_VERSION}")
# Reading the flags takes no time, and optimizing CLI11 takes long.
set_source_files_properties(cli/main.cpp PROPERTIES COMPILE_OPTIONS -O0)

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
target_include_directories(lavex PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
