find_package(PostgreSQL REQUIRED)
find_package(SQLite3 REQUIRED)
find_path(LAVEX_PROTOZERO protozero/pbf_reader.hpp REQUIRED)

# The migrations are built in, as a list of string literals.
file(GLOB migrations CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/schema/migrations/*.sql)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${migrations})
set(scripts "")
foreach(migration IN LISTS migrations)
  file(READ ${migration} script)
  string(APPEND scripts "R\"sql(${script})sql\",\n")
endforeach()
file(CONFIGURE OUTPUT migration_scripts.inc CONTENT "@scripts@" @ONLY)

lavex_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
add_library(lavex_storage STATIC ${sources})
target_include_directories(lavex_storage PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(lavex_storage PUBLIC lavex_engine
                      PRIVATE PostgreSQL::PostgreSQL SQLite::SQLite3)
