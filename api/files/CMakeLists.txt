find_package(ICU REQUIRED COMPONENTS uc)
find_package(nlohmann_json REQUIRED)
find_library(LAVEX_LIBCSV csv REQUIRED)

lavex_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
add_library(lavex_files STATIC ${sources})
target_link_libraries(lavex_files PUBLIC lavex_engine nlohmann_json::nlohmann_json
                                  PRIVATE ICU::uc ${LAVEX_LIBCSV})
