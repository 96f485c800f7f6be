#pragma once

#include <functional>
#include <future>
#include <memory>

#include "api/service/service.h"

namespace lavex {

// Service::read for a thread that may wait. Throws what `work` threw.
inline void readAndWait(Service& service, const std::function<void(Queries&)>& work) {
  const auto done = std::make_shared<std::promise<void>>();
  service.read(
      [&work, done](Queries& queries) {
        work(queries);
        done->set_value();
      },
      [done](const std::exception_ptr& error) { done->set_exception(error); });
  done->get_future().get();
}

}  // namespace lavex
