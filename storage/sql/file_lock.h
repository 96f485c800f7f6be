#pragma once

#include <cstdint>
#include <string>

namespace lavex::sql {

// A lock on one purpose of a SQLite file, kept in FILE-lock. It ends with its process.
class FileLock {
 public:
  enum class Purpose : std::uint8_t { serving, writing, stamping, creating };

  FileLock(const std::string& databasePath, Purpose purpose);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

  bool tryLock();
  void lock();
  void unlock() noexcept;

 private:
  bool request(int command, short type) const noexcept;

  int descriptor_;
  Purpose purpose_;
};

}  // namespace lavex::sql
