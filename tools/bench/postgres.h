#pragma once

#include <optional>
#include <string>

#include "tools/bench/scratch.h"

namespace lavex::bench {

// A PostgreSQL server of its own, with default settings, on a free loopback port.
class ScratchPostgres {
 public:
  static bool isInstalled();

  // Without flushes it still survives its own crash, though not the machine's.
  explicit ScratchPostgres(bool flushes = true);
  ScratchPostgres(const ScratchPostgres&) = delete;
  ScratchPostgres& operator=(const ScratchPostgres&) = delete;
  ~ScratchPostgres();

  // The URL of a new, empty database.
  std::string newDatabase();
  // Stops it as a crash would, and starts it again.
  void crashAndRestart();

 private:
  std::string urlOf(const std::string& database) const;
  void crash();
  void start();

  ScratchFolder folder_;
  std::string password_;
  int port_;
  bool flushes_;
  int databases_ = 0;
  std::optional<Process> server_;
};

}  // namespace lavex::bench
