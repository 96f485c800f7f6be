#include "api/http/connection_limiter.h"

#include <utility>

namespace lavex::http {

std::unique_ptr<Permit> ConnectionLimiter::admit(const std::string& network) {
  const std::lock_guard lock(mutex_);
  if (connections_ >= limits_.connections) return nullptr;
  std::size_t& fromNetwork = byNetwork_[network];
  if (!network.empty() && fromNetwork >= limits_.connectionsPerNetwork) return nullptr;
  ++fromNetwork;
  ++connections_;
  return std::make_unique<Permit>(*this, network);
}

Permit::Permit(ConnectionLimiter& limiter, std::string network)
    : limiter_(limiter), network_(std::move(network)) {}

Permit::~Permit() {
  hold(0);
  const std::lock_guard lock(limiter_.mutex_);
  if (--limiter_.byNetwork_[network_] == 0) limiter_.byNetwork_.erase(network_);
  --limiter_.connections_;
}

bool Permit::hold(std::size_t bytes) {
  const std::size_t pooled = bytes > kUnpooledBytesMax ? bytes : 0;
  if (pooled < pooledBytes_) {
    limiter_.pooledBytes_ -= pooledBytes_ - pooled;
  } else if (const std::size_t more = pooled - pooledBytes_; more > 0) {
    if (limiter_.pooledBytes_.fetch_add(more) + more > kPooledBytesMax) {
      limiter_.pooledBytes_ -= more;
      return false;
    }
  }
  pooledBytes_ = pooled;
  return true;
}

}  // namespace lavex::http
