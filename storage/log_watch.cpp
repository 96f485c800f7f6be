#include "storage/log_watch.h"

#include <fmt/core.h>

#include <utility>

#include "storage/codec.h"

namespace lavex {
namespace {

constexpr std::size_t kPrefixBytes = 96;

}  // namespace

Seq LogWatch::check(sql::Connection& connection) {
  static const std::string kFingerprints = fmt::format(
      "SELECT seq, substr(payload, 1, {}) FROM events"
      " WHERE seq IN ($1, (SELECT max(seq) FROM events)) ORDER BY seq",
      kPrefixBytes);
  // Taken before the database's moment is fixed, so it is never ahead of a sound log.
  const Fingerprint seen = newest();
  bool isThere = seen.seq == 0;
  Fingerprint last;
  connection.query(kFingerprints, {seen.seq}, [&](const sql::Row& row) {
    last = {Seq(row.integer(0)), std::string(row.bytes(1))};
    isThere = isThere || last == seen;
  });
  if (!isThere) isRewound_ = true;
  if (isRewound_) throw sql::Failure("the database has lost events that this program saw");
  const Seq lastSeq = last.seq;
  advance(std::move(last));
  return lastSeq;
}

void LogWatch::notice(const Event& event) {
  advance({event.seq, encode(event).substr(0, kPrefixBytes)});
}

LogWatch::Fingerprint LogWatch::newest() const {
  const std::lock_guard lock(mutex_);
  return newest_;
}

void LogWatch::advance(Fingerprint fingerprint) {
  const std::lock_guard lock(mutex_);
  if (fingerprint.seq > newest_.seq) newest_ = std::move(fingerprint);
}

}  // namespace lavex
