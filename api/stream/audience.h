#pragma once

#include <memory>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

#include "api/http/message.h"

namespace lavex::api {

using ChannelPtr = std::shared_ptr<http::Channel>;
using Audience = std::unordered_set<ChannelPtr>;

inline http::Messages shared(std::vector<std::string> messages) {
  return std::make_shared<const std::vector<std::string>>(std::move(messages));
}

// Each message is written once, however many get it.
inline void broadcast(const Audience& audience, std::vector<std::string> messages) {
  const http::Messages all = shared(std::move(messages));
  for (const ChannelPtr& channel : audience) channel->send(all);
}

}  // namespace lavex::api
