find_package(EXPAT REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_library(LAVEX_LIBCSV csv REQUIRED)
find_library(LAVEX_LIBZIP zip REQUIRED)

lavex_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
add_library(lavex_files STATIC ${sources})
target_link_libraries(lavex_files PUBLIC lavex_engine
                                  PRIVATE EXPAT::EXPAT ICU::uc ${LAVEX_LIBCSV} ${LAVEX_LIBZIP})
