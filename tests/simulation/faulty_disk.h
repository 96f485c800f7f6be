#pragma once

#include <sqlite3.h>

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "tests/simulation/random.h"

namespace lavex::simulation {

// While it lives, it is SQLite's default file system: the real one, but it keeps its own account
// of what has been flushed, and fails as random decide. For one thread.
class FaultyDisk {
 public:
  struct Counts {
    std::int64_t failedWrites = 0;
    std::int64_t refusedForSpace = 0;
    std::int64_t failedFlushes = 0;
    std::int64_t failedReads = 0;
    std::int64_t lostSectors = 0;
  };

  explicit FaultyDisk(Random& random);
  FaultyDisk(const FaultyDisk&) = delete;
  FaultyDisk& operator=(const FaultyDisk&) = delete;
  ~FaultyDisk();

  // The chance of a fault in each operation. One kind is the death of the program.
  double faultChance = 0;
  Counts counts;

  // From then on nothing reaches the disk, until one of the next two.
  bool hasProgramDied() const { return isDead_; }
  // Both need every file closed. After a crash, all that was written is still there.
  void restartProgram();
  // Of what was not flushed, any sectors may be lost.
  void restartMachine();

 private:
  struct Sector {
    std::size_t offset = 0;
    // Empty for a truncation at `offset`.
    std::string bytes;
  };
  struct File {
    std::string flushed;
    std::vector<Sector> pending;
    void settle(const Sector& sector);
  };
  struct Handle {
    File* file = nullptr;
    const sqlite3_io_methods* real = nullptr;
    sqlite3_io_methods faulty{};
  };

  bool strikes(double exposure = 1);
  static int open(sqlite3_vfs* vfs, const char* path, sqlite3_file* handle, int flags,
                  int* outFlags);
  static int remove(sqlite3_vfs* vfs, const char* path, int flushesFolder);
  static int read(sqlite3_file* handle, void* bytes, int size, sqlite3_int64 offset);
  static int write(sqlite3_file* handle, const void* bytes, int size, sqlite3_int64 offset);
  static int truncate(sqlite3_file* handle, sqlite3_int64 size);
  static int flush(sqlite3_file* handle, int flags);

  static inline FaultyDisk* current_ = nullptr;
  Random& random_;
  sqlite3_vfs* real_;
  sqlite3_vfs faulty_;
  std::map<std::string, File> files_;
  std::map<sqlite3_file*, Handle> handles_;
  bool isDead_ = false;
  // How many more writes find the disk full.
  int fullFor_ = 0;
};

}  // namespace lavex::simulation
