#include "api/app/output.h"

#include "api/app/metrics.h"
#include "api/http/errors.h"
#include "api/log/log.h"
#include "api/wire/ids.h"

namespace lavex::api {

void Output::admit() {
  context_.throttles.requests.take(identity_.payer);
  context_.throttles.computing.take(identity_.payer, 0);
  context_.throttles.underWay.take(identity_.payer);
  stage_ = Stage::underWay;
}

void Output::send(http::Response response) {
  const Stage stage = std::exchange(stage_, Stage::answered);
  if (stage == Stage::answered) return request_.respond(std::move(response));
  if (stage == Stage::underWay) context_.throttles.underWay.charge(identity_.payer, -1);
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - startedAt_;
  context_.metrics->count(route_, response.status, taken.count());
  if (context_.settings.logRequests) {
    logInfo("request", {{"route", route_.name()},
                        {"status", std::to_string(response.status)},
                        {"seconds", std::to_string(taken.count())},
                        {"client", request_.client().network},
                        {"account", idText(identity_.actor)}});
  }
  if (identity_.caller) {
    response.headers.emplace_back("Cache-Control", "no-store");
  } else if (route_.allowsAnyOrigin()) {
    response.headers.emplace_back("Access-Control-Allow-Origin", "*");
    response.headers.emplace_back("Access-Control-Expose-Headers", "Retry-After");
  }
  request_.respond(std::move(response));
}

void Output::fail(const std::exception_ptr& error) {
  http::Response response = errorResponse(error, route_.name());
  if (hasWritten && response.status != 500) {
    const std::runtime_error fault("the write was made, but not its answer: " + response.body);
    response = errorResponse(std::make_exception_ptr(fault), route_.name());
  }
  // After the first part of a long answer, sending nothing more breaks the transfer off.
  if (stage_ != Stage::answered) send(std::move(response));
}

}  // namespace lavex::api
