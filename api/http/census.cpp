#include "api/http/census.h"

#include <utility>

namespace lavex::http {

std::unique_ptr<Seat> Census::admit(const std::string& network) {
  const std::lock_guard lock(mutex_);
  if (connections_ >= limits_.connections) return nullptr;
  std::size_t& fromNetwork = byNetwork_[network];
  if (!network.empty() && fromNetwork >= limits_.connectionsPerNetwork) return nullptr;
  ++fromNetwork;
  ++connections_;
  return std::make_unique<Seat>(*this, network);
}

Seat::Seat(Census& census, std::string network) : census_(census), network_(std::move(network)) {}

Seat::~Seat() {
  hold(0);
  const std::lock_guard lock(census_.mutex_);
  if (--census_.byNetwork_[network_] == 0) census_.byNetwork_.erase(network_);
  --census_.connections_;
}

bool Seat::hold(std::size_t bytes) {
  const std::size_t pooled = bytes > kUnpooledBytesMax ? bytes : 0;
  if (pooled < pooledBytes_) {
    census_.pooledBytes_ -= pooledBytes_ - pooled;
  } else if (const std::size_t more = pooled - pooledBytes_; more > 0) {
    if (census_.pooledBytes_.fetch_add(more) + more > kPooledBytesMax) {
      census_.pooledBytes_ -= more;
      return false;
    }
  }
  pooledBytes_ = pooled;
  return true;
}

}  // namespace lavex::http
