#pragma once

#include "api/json/reader.h"

// What a position that a client keeps is paid in the end.
namespace lavex::api {

struct OwnPayout {
  Money payout;
  Money paidIn;
};

// From the field `record` or `records`, and `outcomes`, `state` or both.
OwnPayout payOwnPosition(const json::Value& body);

}  // namespace lavex::api
