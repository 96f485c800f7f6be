cmake_minimum_required(VERSION 3.25)
project(Lavex VERSION 0.1.0 LANGUAGES CXX)

option(LAVEX_TESTS "Build the tests" ON)
option(LAVEX_ENGINE_ONLY "Build only the library Lavex::engine" OFF)

include(cmake/Toolchain.cmake)

add_subdirectory(engine)
if(NOT LAVEX_ENGINE_ONLY)
  add_subdirectory(storage)
  add_subdirectory(api/files)
  add_subdirectory(api/service)
  add_subdirectory(api)
  add_subdirectory(tools)

  if(LAVEX_TESTS)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()

lavex_group_by_folder(${PROJECT_SOURCE_DIR})
include(cmake/Install.cmake)
