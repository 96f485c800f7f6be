#pragma once

#include <functional>

namespace lavex::bot {

// Where a function with one peak in [low, high] has it, to about `bits` binary digits.
double peakOf(const std::function<double(double)>& function, double low, double high, int bits);

}  // namespace lavex::bot
