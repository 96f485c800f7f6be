# Compiler settings that every target shares.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, or Debug for quick builds" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_FLAGS_DEBUG "-O0")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Replaying a stored step must give the same bits on every CPU, so products are never fused
# behind the code's back.
add_compile_options(-ffp-contract=off -Wall -Wextra -Werror -Wno-missing-field-initializers)

find_program(LAVEX_CCACHE ccache)
if(LAVEX_CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${LAVEX_CCACHE})
endif()
find_program(LAVEX_MOLD mold)
if(LAVEX_MOLD)
  add_link_options(-fuse-ld=mold)
endif()

# Sets `variable` to every .cpp file below the given folders of the current directory.
function(lavex_sources variable)
  list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()
