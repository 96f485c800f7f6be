#pragma once

#include <initializer_list>
#include <string_view>
#include <utility>

// One JSON object a line, on standard error. Never pass a header, a query or a body.
namespace lavex {

using LogFields = std::initializer_list<std::pair<std::string_view, std::string_view>>;

// From then on only errors are logged.
void quietenLog();
void logInfo(std::string_view event, LogFields fields = {});
void logError(std::string_view event, LogFields fields = {});

}  // namespace lavex
