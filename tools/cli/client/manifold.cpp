#include "tools/cli/client/manifold.h"

#include <fmt/core.h>

#include "api/files/text.h"
#include "api/manifold/names.h"
#include "api/wire/terms.h"

namespace lavex::client {
namespace {

// A market file can name any path, so nothing but a Manifold market is sent on.
std::string savedManifoldMarket(const std::string& path) {
  std::string text = files::decode(files::readBytes(path), "UTF-8");
  if (text.find("\"outcomeType\"") == std::string::npos) {
    files::refuseFile(path + " is not a Manifold market's JSON");
  }
  return text;
}

}  // namespace

IndicatorDraft manifoldIndicator(const std::string& market, const std::string& answer,
                                 Client& api) {
  const Reply reply = api.post("/v1/manifold/indicators", [&](json::Writer& out) {
    if (files::labelKey(market).ends_with(".json")) {
      out.field("saved", savedManifoldMarket(market));
    } else {
      out.field("market", market);
    }
    out.fieldIfAny("answer", answer);
  });
  const std::vector<IndicatorDraft> offers = reply["items"].list(api::readIndicatorDraft);
  // The question for the whole market comes first, if there is one.
  if (offers.size() > 1 && !manifold::answerOfSource(offers[0].terms.source).empty()) {
    files::refuseFile(fmt::format("{} has {} answers; name the answer to mirror",
                                  files::inQuotes(market), offers.size()));
  }
  return offers.at(0);
}

}  // namespace lavex::client
