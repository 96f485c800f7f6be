#pragma once

#include <atomic>
#include <mutex>
#include <string>

#include "engine/exchange/events.h"
#include "storage/sql/connection.h"

namespace lavex {

// Notices when the log has lost events that this process saw, as when a standby that lacked the
// last commits is promoted. Other events then take their numbers, so anything that was cached by
// id or version may be wrong. Thread-safe.
class LogWatch {
 public:
  // Call it before a transaction's first read. Throws sql::Failure if the newest event seen is no
  // longer in the log, and ever after. Returns the number of the log's last event.
  Seq check(sql::Connection& connection);
  // Takes an event that this process has just committed.
  void notice(const Event& event);

  bool isRewound() const { return isRewound_; }
  Seq newestSeen() const { return newest().seq; }

 private:
  struct Fingerprint {
    Seq seq = 0;
    // The start of its payload, which has its time and its actor.
    std::string prefix;
    bool operator==(const Fingerprint&) const = default;
  };

  Fingerprint newest() const;
  void advance(Fingerprint fingerprint);

  mutable std::mutex mutex_;
  Fingerprint newest_;
  std::atomic<bool> isRewound_ = false;
};

}  // namespace lavex
