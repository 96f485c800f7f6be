#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>

#include "api/app/route.h"

namespace lavex {
struct ServiceStats;
}

namespace lavex::api {

class Metrics {
 public:
  Metrics();
  ~Metrics();

  // Call it before any request. The route is known by its address, so it must not move.
  void add(const Route& route);
  void count(const Route& route, unsigned status, double seconds);
  // In Prometheus's text format.
  std::string render(const ServiceStats& stats, std::size_t subscribers);

  std::function<std::size_t()> connections = [] { return 0; };

 private:
  struct Series;
  std::unique_ptr<Series> series_;
};

}  // namespace lavex::api
