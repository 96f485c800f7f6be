#pragma once

#include <memory>

#include "api/app/settings.h"
#include "api/guard/throttle.h"

namespace lavex {
class Service;
}

namespace lavex::oidc {
class Provider;
}

namespace lavex::api {

class Hub;
class Metrics;
class Mirror;
class WebhookSender;

// What every request shares.
struct Context {
  Context(Service& exchange, Settings chosen);
  ~Context();

  Service& service;
  Settings settings;
  Throttles throttles;
  std::unique_ptr<Metrics> metrics;
  std::shared_ptr<Hub> hub;
  std::unique_ptr<Mirror> mirror;
  std::shared_ptr<WebhookSender> webhooks;
  // Null unless the settings name an issuer.
  std::unique_ptr<oidc::Provider> oidcProvider;
};

}  // namespace lavex::api
