#include "api/app/input.h"

#include <fmt/core.h>

#include "api/guard/secrets.h"
#include "api/wire/cursors.h"
#include "api/wire/ids.h"

namespace lavex::api {
namespace {

constexpr std::size_t kIdempotencyKeyBytesMax = 255;
constexpr std::size_t kSmallBodyBytesMax = 16 << 10;

}  // namespace

Id Input::id(std::size_t place) const { return parseId(pathValues_.at(place)); }

PageRequest Input::page() const {
  PageRequest page;
  if (const std::string cursor = query.text("cursor"); !cursor.empty()) readCursor(cursor, page);
  page.limit = query.integer("limit", 1, kPageSizeMax).value_or(page.limit);
  return page;
}

Idempotency Input::idempotency(std::string_view content) const {
  const std::string_view key = request.header("Idempotency-Key");
  if (key.empty()) return {};
  if (key.size() > kIdempotencyKeyBytesMax) {
    refuseField("Idempotency-Key",
                fmt::format("must have at most {} characters", kIdempotencyKeyBytesMax));
  }
  return {digestOf({key}), digestOf({request.method(), request.target(), content})};
}

void Input::requirePage() const {
  if (isFromPage()) return;
  throw Refusal(Fault::forbidden, "crossSite", "a write by cookie needs the header X-Lavex-Page");
}

bool Input::isSmall() const { return request.body().size() <= kSmallBodyBytesMax; }

}  // namespace lavex::api
