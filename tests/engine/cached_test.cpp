#include "engine/core/cached.h"

#include <doctest/doctest.h>

#include <memory>
#include <vector>

#include "engine/core/recent.h"

namespace lavex {
namespace {

using Bytes = std::vector<char>;

Cached<Bytes> cachedBytes(std::size_t count) {
  return Cached(std::make_shared<const Bytes>(count));
}

TEST_CASE("large cached values share one budget, and the oldest go first") {
  const Cached small = cachedBytes(1000);
  std::vector<Cached<Bytes>> large(6);
  for (Cached<Bytes>& value : large) value = cachedBytes(kCachedBytesMax / 3);
  for (std::size_t age = 0; age < large.size(); ++age) {
    CHECK((large[large.size() - 1 - age].get() != nullptr) == (age <= 3));
  }
  CHECK(small.get() != nullptr);
  CHECK(cachedBytes(2 * kCachedBytesMax).get() != nullptr);
}

TEST_CASE("a cached value that is replaced is freed, and leaves its room to others") {
  const Cached oldest = cachedBytes(kCachedBytesMax / 3);
  Cached<Bytes> replaced = cachedBytes(kCachedBytesMax / 3);
  for (int round = 0; round < 5; ++round) {
    const std::weak_ptr<const Bytes> before = replaced.get();
    replaced = cachedBytes(kCachedBytesMax / 3);
    CHECK(before.expired());
  }
  CHECK(oldest.get() != nullptr);
}

TEST_CASE("a value that is let go takes no room from older ones") {
  const Cached oldest = cachedBytes(kCachedBytesMax / 3);
  const Cached oversized = cachedBytes(kCachedBytesMax + 1);
  const Cached latest = cachedBytes(kCachedBytesMax / 3);
  CHECK(oversized.get() == nullptr);
  CHECK(oldest.get() != nullptr);
}

TEST_CASE("a recent value that was let go is worked out again") {
  Recent<int, Bytes, 3> recent;
  std::vector<int> computed;
  for (const int key : {1, 2, 1, 2, 3, 2, 1}) {
    const auto value = recent.get(key, [&] {
      computed.push_back(key);
      return Bytes(kCachedBytesMax * 2 / 3, static_cast<char>(key));
    });
    CHECK(value->back() == key);
  }
  CHECK(computed == std::vector{1, 2, 3, 1});
}

}  // namespace
}  // namespace lavex
