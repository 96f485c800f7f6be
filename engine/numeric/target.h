#pragma once

#include <string_view>

namespace lavex {

// The instruction set that the kernels run on, by Highway's name for it.
std::string_view kernelTarget();

}  // namespace lavex
