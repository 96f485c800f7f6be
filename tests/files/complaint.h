#pragma once

#include <string>

#include "engine/core/refusal.h"

namespace lavex::files {

template <typename Action>
std::string complaintOf(const Action& action) {
  try {
    action();
  } catch (const Refusal& refusal) {
    return refusal.what();
  }
  return "not refused";
}

}  // namespace lavex::files
