#pragma once

namespace lavex {
class Service;
}

namespace lavex::cli {

// Opens each market of examples/markets that the exchange does not have yet.
void openExamples(Service& service);

}  // namespace lavex::cli
