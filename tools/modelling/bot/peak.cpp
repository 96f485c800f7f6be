#include "tools/modelling/bot/peak.h"

#include <boost/math/tools/minima.hpp>

namespace lavex::bot {

double peakOf(const std::function<double(double)>& function, double low, double high, int bits) {
  return boost::math::tools::brent_find_minima([&](double x) { return -function(x); }, low, high,
                                               bits)
      .first;
}

}  // namespace lavex::bot
