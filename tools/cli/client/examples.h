#pragma once

#include <span>
#include <utility>

namespace lavex {
class Service;
}

namespace lavex::client {

// The name and the text of each file in examples/markets.
std::span<const std::pair<const char*, const char*>> exampleFiles();

// Opens each market of examples/markets that the exchange does not have yet.
void openExamples(Service& service);

}  // namespace lavex::client
