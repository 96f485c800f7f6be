#pragma once

#include <algorithm>

#include "api/app/identity.h"
#include "api/guard/throttle.h"
#include "api/http/message.h"
#include "api/service/job.h"

namespace lavex::api {

// Charges a request's jobs to its caller's limit on processor time.
class ComputeBudget final : public Requester {
 public:
  ComputeBudget(Throttle& seconds, const Identity& identity, const http::Request& request)
      : seconds_(seconds), identity_(identity), request_(request) {}

  const std::string& payer() const override { return identity_.payer; }
  bool hasGone() const override { return request_.isAbandoned(); }
  void charge(double seconds) override { seconds_.charge(payer(), seconds); }

  double prepay(double seconds) override {
    // Nobody ever has more than a burst, so a larger advance would be refused for ever.
    const double advance = std::min(seconds, seconds_.rate().burst);
    seconds_.take(payer(), advance);
    return advance;
  }

 private:
  Throttle& seconds_;
  const Identity& identity_;
  const http::Request& request_;
};

}  // namespace lavex::api
