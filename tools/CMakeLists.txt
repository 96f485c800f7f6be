find_package(CLI11 REQUIRED)
find_package(CURL REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

lavex_sources(sources workload)
add_library(lavex_workload STATIC ${sources})
target_link_libraries(lavex_workload PUBLIC lavex_engine)
target_compile_options(lavex_workload PRIVATE -O2)

# Subcommands and benchmark suites register themselves, so they are linked as objects.
lavex_sources(sources bench cli client terminal)
add_executable(lavex ${sources})
target_link_libraries(lavex PRIVATE lavex_api lavex_files lavex_workload CLI11::CLI11 CURL::libcurl)
target_compile_definitions(lavex PRIVATE LAVEX_VERSION="${PROJECT_VERSION}")
# Reading the flags takes no time, and optimizing CLI11 takes long.
set_source_files_properties(cli/main.cpp PROPERTIES COMPILE_OPTIONS -O0)
