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
# On ARM64, GCC remarks on each pair of doubles that versions before 10 passed it differently.
add_compile_options($<$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},aarch64>:-Wno-psabi>)

set(LAVEX_SANITIZERS "" CACHE STRING "What to pass to -fsanitize=, such as address,undefined")
if(LAVEX_SANITIZERS)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1")
  # Sanitizers make GCC warn falsely about library code.
  add_compile_options(-fsanitize=${LAVEX_SANITIZERS} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -Wno-error)
  add_link_options(-fsanitize=${LAVEX_SANITIZERS})
endif()

option(LAVEX_UNITY "Compile each folder as one file, which makes a first build quicker" OFF)
set(CMAKE_UNITY_BUILD ${LAVEX_UNITY})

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
  if(LAVEX_UNITY)
    foreach(source IN LISTS sources)
      # Highway includes its kernels again for each instruction set, so they stay alone.
      file(STRINGS ${source} alone REGEX "foreach_target\\.h|/src\\.hpp>|^int main\\(")
      if(NOT alone)
        cmake_path(GET source PARENT_PATH folder)
        cmake_path(GET folder FILENAME group)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
      endif()
    endforeach()
  endif()
endfunction()

# Makes every target below `directory` take its unity groups from lavex_sources.
function(lavex_group_by_folder directory)
  get_directory_property(targets DIRECTORY ${directory} BUILDSYSTEM_TARGETS)
  set_property(TARGET ${targets} PROPERTY UNITY_BUILD_MODE GROUP)
  get_directory_property(children DIRECTORY ${directory} SUBDIRECTORIES)
  foreach(child IN LISTS children)
    lavex_group_by_folder(${child})
  endforeach()
endfunction()
