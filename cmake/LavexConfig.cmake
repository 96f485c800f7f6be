include(CMakeFindDependencyMacro)
find_dependency(fmt)
find_dependency(hwy)
find_dependency(ICU COMPONENTS uc)

include(${CMAKE_CURRENT_LIST_DIR}/LavexTargets.cmake)
