find_package(Boost 1.81 REQUIRED COMPONENTS url)
find_package(CURL REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(prometheus-cpp REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_library(LAVEX_CJOSE cjose REQUIRED)
find_library(LAVEX_LIBCSV csv REQUIRED)
find_program(LAVEX_NODE node REQUIRED)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)

# The web app and the specification are data in one small file, so changing them compiles little.
file(GLOB_RECURSE page_inputs CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/web/* ${PROJECT_SOURCE_DIR}/schema/openapi/* pages/*.mjs pages/*.css)
add_custom_command(
  OUTPUT embedded.cpp
  COMMAND ${CMAKE_COMMAND} -E rm -rf web
  COMMAND ${LAVEX_NODE} ${PROJECT_SOURCE_DIR}/web/build.mjs ${CMAKE_CURRENT_BINARY_DIR}/web
  COMMAND ${LAVEX_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/pages/embed.mjs web embedded.cpp
  DEPENDS ${page_inputs} ${PROJECT_SOURCE_DIR}/docs/forecasters/guide.md ${PROJECT_SOURCE_DIR}/schema/openapi.mjs
          ${PROJECT_SOURCE_DIR}/package-lock.json
  COMMENT "Bundling the web app")

lavex_sources(sources json)
add_library(lavex_json STATIC ${sources})
target_link_libraries(lavex_json PUBLIC lavex_engine PRIVATE nlohmann_json::nlohmann_json)

lavex_sources(sources app calc guard http log manifold oidc pages routes stream wire)
add_library(lavex_api STATIC ${sources} embedded.cpp)
target_compile_definitions(lavex_api PRIVATE LAVEX_VERSION="${PROJECT_VERSION}")
# GCC 12 gives this warning, falsely, for the frames of coroutines in a unity build.
target_compile_options(lavex_api PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
target_link_libraries(lavex_api
  PUBLIC lavex_files lavex_json lavex_service
  PRIVATE Boost::url nlohmann_json::nlohmann_json PkgConfig::sodium prometheus-cpp::core
          spdlog::spdlog CURL::libcurl Threads::Threads ZLIB::ZLIB ${LAVEX_CJOSE} ${LAVEX_LIBCSV})
