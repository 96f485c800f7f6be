#pragma once

#include <string_view>
#include <vector>

// The requests that the suite `routes` times. A $name in any text stands for one of a
// FilledExchange's bindings, or for what a Fixture makes anew for each request. To measure a
// new route, add a line to listProbes() or otherProbes(). Until then it is listed as unmeasured.
namespace lavex::bench {

struct Probe {
  // "GET /v1/markets/$market".
  std::string_view request;
  // The API key. "browser" keeps cookies instead.
  std::string_view sender;
  std::string_view body;
  // Tells apart two probes with the same request.
  std::string_view note;
  // Names that it needs made, though it does not send them.
  std::string_view needs;
};

struct Fixture {
  std::string_view name;
  Probe probe;
  // Where its value is in the answer.
  std::string_view pointer = "/id";
};

// One address of the web app, and what it asks for on opening: requests of probes with no note.
struct PageLoad {
  std::string_view address;
  std::vector<std::string_view> requests;
};

// What every other request is compared with.
inline constexpr std::string_view kMarketListRequest = "GET /v1/markets";

// Pages of lists, and the profile, which have goals.
const std::vector<Probe>& listProbes();
// Those that change nothing come first.
const std::vector<Probe>& otherProbes();
const std::vector<Fixture>& fixtures();
const std::vector<PageLoad>& pageLoads();

}  // namespace lavex::bench
