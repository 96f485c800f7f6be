#include "api/log/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include "api/json/writer.h"

namespace lavex {
namespace {

spdlog::logger& theLogger() {
  static spdlog::logger logger = [] {
    spdlog::logger made("lavex", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made.set_pattern(R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l",%v})",
                     spdlog::pattern_time_type::utc);
    return made;
  }();
  return logger;
}

void logLine(spdlog::level::level_enum level, std::string_view event, LogFields fields) {
  json::Writer members;
  members.field("event", event);
  for (const auto& [name, value] : fields) members.field(name, value);
  const std::string line = members.take();
  theLogger().log(level, spdlog::string_view_t(line));
}

}  // namespace

void quietenLog() { theLogger().set_level(spdlog::level::err); }

void logInfo(std::string_view event, LogFields fields) {
  logLine(spdlog::level::info, event, fields);
}

void logError(std::string_view event, LogFields fields) {
  logLine(spdlog::level::err, event, fields);
}

}  // namespace lavex
