#pragma once

#include <cstddef>
#include <memory>
#include <string_view>
#include <vector>

#include "api/app/query.h"
#include "api/http/message.h"
#include "api/json/reader.h"
#include "api/service/request.h"
#include "storage/queries.h"

namespace lavex::api {

// What a request says in its path, query, headers and body. Each reading refuses a bad value.
class Input {
 public:
  Input(const http::Request& sent, std::vector<std::string_view> pathValues)
      : request(sent), pathValues_(std::move(pathValues)) {}

  // The path's first, or later, id.
  Id id(std::size_t place = 0) const;
  PageRequest page() const;
  // From the Idempotency-Key header. `content` is what a repeat must share besides the route.
  Idempotency idempotency(std::string_view content) const;
  // Whether it has the header that only our own pages can make a browser send.
  bool isFromPage() const { return !request.header("X-Lavex-Page").empty(); }
  void requirePage() const;

  // Whether the body may be decoded on a network thread.
  bool isSmall() const;
  // On this thread. An absent body counts as {}.
  template <class Read>
  auto decode(const Read& read) {
    isDecoded_ = true;
    return json::decode(request.body().empty() ? "{}" : request.body(), read);
  }
  bool isDecoded() const { return isDecoded_; }

  const http::Request& request;
  Query query;

 private:
  std::vector<std::string_view> pathValues_;
  bool isDecoded_ = false;
};

}  // namespace lavex::api
