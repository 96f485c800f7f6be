find_package(Threads REQUIRED)

lavex_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
add_library(lavex_service STATIC ${sources})
target_link_libraries(lavex_service PUBLIC lavex_storage PRIVATE Threads::Threads)
