find_package(Boost 1.81 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)

lavex_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
add_library(lavex_engine STATIC ${sources})
add_library(Lavex::engine ALIAS lavex_engine)
target_include_directories(lavex_engine PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_link_libraries(lavex_engine PUBLIC fmt::fmt
  PRIVATE $<BUILD_INTERFACE:Boost::headers> $<BUILD_INTERFACE:Eigen3::Eigen> hwy::hwy ICU::uc)
target_compile_features(lavex_engine INTERFACE cxx_std_20)
# The numerics are too slow to test unoptimized.
target_compile_options(lavex_engine PRIVATE -O3 -fno-math-errno)
# x86 CPUs without AVX2 run the portable kernels. ARM runs NEON, because the kernels keep vectors
# in arrays and SVE's have no size at compile time.
target_compile_definitions(lavex_engine PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
