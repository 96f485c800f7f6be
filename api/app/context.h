#pragma once

#include <memory>

#include "api/app/settings.h"
#include "api/guard/pace.h"
#include "api/guard/throttle.h"
#include "api/guard/workers.h"

namespace lavex {
class Service;
}

namespace lavex::api {

class Hub;
class Metrics;
class Mirror;

// What every request shares.
struct Context {
  Context(Service& exchange, Settings chosen);
  ~Context();

  Service& service;
  Settings settings;
  Throttles throttles;
  Pace pace;
  Workers workers;
  // Apart from the rest, so that a rush of sign-ins delays no quote and takes little memory.
  Workers passwordWorkers;
  std::unique_ptr<Metrics> metrics;
  std::shared_ptr<Hub> hub;
  std::unique_ptr<Mirror> mirror;
};

}  // namespace lavex::api
