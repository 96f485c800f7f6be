#include "storage/sql/sqlite_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <limits>
#include <random>
#include <regex>
#include <system_error>
#include <vector>

#include "storage/sql/file_lock.h"

// Nothing in a write-ahead log says which file it belongs to. So each program that opens a file to
// write puts a random stamp in its header, as `user_version`, and lists the stamp in FILE-lock. A
// file whose stamp is not listed has been replaced since the log was written.
namespace lavex::sql {
namespace {

namespace fs = std::filesystem;
using Stamps = std::vector<std::int32_t>;

constexpr std::uintmax_t kSqliteHeaderBytes = 100;
// That of a file that nothing has written to since it was made. It spells "lavx".
constexpr std::int32_t kNewFileStamp = 0x6C'61'76'78;

// SQLite follows links, and keeps its other files beside the real one.
std::string besideFile(const std::string& path, const char* suffix) {
  return fs::weakly_canonical(path).string() + suffix;
}

fs::path folderOf(const std::string& path) {
  return fs::weakly_canonical(fs::absolute(path)).parent_path();
}

// Opens a file or a folder, writes `text` at its start and flushes it. With O_CREAT the file is
// private, and SQLite gives its other files the same permissions.
void writeDurably(const std::string& path, int flags, std::string_view text = {}) {
  const int file = ::open(path.c_str(), flags | O_CLOEXEC, S_IRUSR | S_IWUSR);
  const bool isWritten =
      file >= 0 && (text.empty() || ::write(file, text.data(), text.size()) == std::ssize(text)) &&
      ::fsync(file) == 0;
  const int error = errno;
  if (file >= 0) ::close(file);
  if (isWritten) return;
  throw Failure(fmt::format("cannot write {}: {}", path, std::generic_category().message(error)));
}

Stamps listedStamps(const std::string& path) {
  std::ifstream list(besideFile(path, "-lock"));
  return {std::istream_iterator<std::int32_t>(list), std::istream_iterator<std::int32_t>()};
}

// The full stop ends the list, so the file is never emptied in order to shorten it.
void listStamps(const std::string& path, const Stamps& stamps) {
  writeDurably(besideFile(path, "-lock"), O_WRONLY, fmt::format("{} .\n", fmt::join(stamps, " ")));
}

bool isDamagedWithLog(const std::string& path) {
  bool isDamaged = false;
  connectSqlite(path, SqliteMode::readOnly)
      ->query("PRAGMA integrity_check(1)", {},
              [&](const Row& row) { isDamaged = row.bytes(0) != "ok"; });
  return isDamaged;
}

bool hasForeignLog(const std::string& path) {
  if (!hasWriteAheadLog(path)) return false;
  // A file is newer than its own log only from a checkpoint until the next commit.
  std::error_code gone;
  const auto loggedAt = fs::last_write_time(besideFile(path, "-wal"), gone);
  const bool isNewer = !gone && fs::last_write_time(path) > loggedAt;
  // The list is read before and after, as another program may be stamping the file just now.
  Stamps listed = listedStamps(path);
  const std::int32_t stamp = userVersionInHeader(path);
  std::ranges::copy(listedStamps(path), std::back_inserter(listed));
  // Release 0.1 listed no stamps, and a copy that another tool made has the stamp of its original.
  if (listed.empty()) return stamp == kNewFileStamp || isNewer || isDamagedWithLog(path);
  return std::ranges::count(listed, stamp) == 0 || (isNewer && isDamagedWithLog(path));
}

// Returns whether the file itself, without its log, now has the stamp.
bool writeStamp(const std::string& path, Connection& connection, std::int32_t stamp) {
  Transaction transaction(connection, Access::write);
  connection.define(fmt::format("PRAGMA user_version = {}", stamp));
  transaction.commit();
  FileLock writing(path, FileLock::Purpose::writing);
  writing.lock();
  bool isComplete = false;
  connection.query("PRAGMA wal_checkpoint(PASSIVE)", {}, [&](const Row& row) {
    isComplete = row.integer(0) == 0 && row.integer(1) == row.integer(2);
  });
  return isComplete;
}

void removeDatabaseFiles(const std::string& path) {
  std::error_code ignored;
  for (const char* suffix : {"-wal", "-shm", "-journal", "", "-lock"})
    fs::remove(path + suffix, ignored);
}

// A partial file is made only once its lock is held, so one whose lock is free has no maker left.
void removeAbandonedFiles(const fs::path& folder) {
  const std::regex partial(R"(.*\.partial-\d+)");
  std::error_code unlisted;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, unlisted)) {
    const std::string path = entry.path().string();
    if (!std::regex_match(entry.path().filename().string(), partial)) continue;
    if (::access((path + "-lock").c_str(), R_OK | W_OK) != 0) continue;
    FileLock making(path, FileLock::Purpose::serving);
    if (making.tryLock()) removeDatabaseFiles(path);
  }
}

void requireUnusedName(const std::string& path) {
  if (fs::exists(fs::symlink_status(path))) throw std::runtime_error(path + " exists already");
  if (!hasWriteAheadLog(path)) return;
  throw std::runtime_error(
      fmt::format("{0}-wal exists already, left by a database that is gone: put {0} back, or "
                  "delete {0}-wal to start again",
                  path));
}

}  // namespace

void requireFilePath(const std::string& location) {
  static const std::regex kNoPath(R"(^($|:memory:|(file|sqlite3?|postgres(ql)?):|\s*\w+\s*=)|://)",
                                  std::regex::icase);
  if (!std::regex_search(location, kNoPath)) return;
  // It is not quoted, as it may hold a password.
  throw std::runtime_error(
      "the database must be a file's path, such as lavex.db or ./lavex.db, or a URL such as "
      "postgres://user@host/name. A file: URI or a list of key=value settings is neither");
}

void createSqliteFile(const std::string& path, const std::function<void(Connection&)>& fill) {
  requireUnusedName(path);
  removeAbandonedFiles(folderOf(path));
  const std::string partial = fmt::format("{}.partial-{}", path, ::getpid());
  FileLock making(partial, FileLock::Purpose::serving);
  if (!making.tryLock()) throw std::runtime_error("another program is making " + path);
  try {
    writeDurably(partial, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW);
    std::unique_ptr<Connection> connection = connectSqlite(partial);
    fill(*connection);
    if (!writeStamp(partial, *connection, kNewFileStamp)) {
      throw std::runtime_error("another program has " + partial + " open");
    }
    connection.reset();
    requireUnusedName(path);
    fs::rename(partial, path);
  } catch (...) {
    removeDatabaseFiles(partial);
    throw;
  }
  removeDatabaseFiles(partial);
  writeDurably(folderOf(path), O_RDONLY);
}

void requireSoundFiles(const std::string& path) {
  if (!fs::is_regular_file(path)) {
    throw std::runtime_error(fmt::format("there is no database at {}", path));
  }
  if (fs::file_size(path) < kSqliteHeaderBytes) {
    throw std::runtime_error(fmt::format(
        "{} is empty or cut short: restore a backup, or delete it to start a new exchange", path));
  }
  if (!hasForeignLog(path)) return;
  throw std::runtime_error(fmt::format(
      "{0} seems to have been replaced, as its write-ahead log does not fit it. If you restored a "
      "backup, delete {1}. If the two belong together, delete {2} and run `touch {1}`",
      path, besideFile(path, "-wal"), besideFile(path, "-lock")));
}

void stampSqliteFile(const std::string& path, Connection& connection) {
  FileLock stamping(path, FileLock::Purpose::stamping);
  stamping.lock();
  std::random_device random;
  const std::int32_t stamp = std::uniform_int_distribution<std::int32_t>(
      1, std::numeric_limits<std::int32_t>::max())(random);
  // Until a checkpoint completes, the header may have any of these.
  Stamps possible = listedStamps(path);
  possible.insert(possible.end(), {userVersionInHeader(path), stamp});
  listStamps(path, possible);
  writeDurably(folderOf(path), O_RDONLY);
  if (writeStamp(path, connection, stamp)) listStamps(path, {stamp});
}

bool isWritable(const std::string& path) {
  return ::access(path.c_str(), W_OK) == 0 && ::access(folderOf(path).c_str(), W_OK) == 0;
}

bool hasWriteAheadLog(const std::string& path) {
  std::error_code absent;
  const std::uintmax_t bytes = fs::file_size(besideFile(path, "-wal"), absent);
  return !absent && bytes > 0;
}

}  // namespace lavex::sql
