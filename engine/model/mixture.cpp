#include "engine/model/mixture.h"

namespace lavex {

Mixture::Mixture(std::size_t nodes, std::span<const int> categories)
    : logWeights(nodes), firstRow_{0} {
  for (const int count : categories) firstRow_.push_back(firstRow_.back() + count);
  rows_.resize(firstRow_.back() * nodes);
}

}  // namespace lavex
