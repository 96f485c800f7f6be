#include "engine/numeric/target.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/numeric/target.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

namespace lavex::HWY_NAMESPACE {

const char* targetName() { return hwy::TargetName(HWY_TARGET); }

}  // namespace lavex::HWY_NAMESPACE

#if HWY_ONCE
namespace lavex {

HWY_EXPORT(targetName);

std::string_view kernelTarget() { return HWY_DYNAMIC_DISPATCH(targetName)(); }

}  // namespace lavex
#endif
