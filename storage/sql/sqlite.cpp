#include <endian.h>
#include <fmt/core.h>
#include <sqlite3.h>

#include <cerrno>
#include <filesystem>
#include <optional>
#include <unordered_map>
#include <utility>

#include "storage/sql/connection.h"
#include "storage/sql/file_lock.h"

namespace lavex::sql {
namespace {

constexpr int kBusyTimeoutMs = 10'000;
// https://sqlite.org/fileformat.html#the_database_header
constexpr int kUserVersionOffset = 60;

// With a weaker `synchronous`, a power cut could take back a commit.
constexpr const char* kSqliteSettings =
    "PRAGMA synchronous = FULL; PRAGMA wal_autocheckpoint = 4000;"
    "PRAGMA journal_size_limit = 67108864; PRAGMA cache_size = -8192;";

// https://sqlite.org/uri.html names the three characters that need escaping.
std::string immutableUri(const std::string& path) {
  const std::string real = std::filesystem::weakly_canonical(path).string();
  return fmt::format("file:{}?immutable=1",
                     replaced(replaced(replaced(real, "%", "%25"), "?", "%3F"), "#", "%23"));
}

class SqliteRow final : public Row {
 public:
  explicit SqliteRow(sqlite3_stmt* statement) : statement_(statement) {}

  int columns() const override { return sqlite3_column_count(statement_); }

  Value value(int column) const override {
    const int type = sqlite3_column_type(statement_, column);
    if (type != SQLITE_TEXT && type != SQLITE_BLOB) {
      return static_cast<std::int64_t>(sqlite3_column_int64(statement_, column));
    }
    const auto* start = static_cast<const char*>(sqlite3_column_blob(statement_, column));
    const std::string_view bytes(start, sqlite3_column_bytes(statement_, column));
    return type == SQLITE_TEXT ? Value(bytes) : Value(Bytes{bytes});
  }

 private:
  sqlite3_stmt* statement_;
};

int bindValue(sqlite3_stmt* statement, int place, const Value& value) {
  if (const auto* number = std::get_if<std::int64_t>(&value)) {
    return sqlite3_bind_int64(statement, place, *number);
  }
  const auto* blob = std::get_if<Bytes>(&value);
  const std::string_view bytes = blob != nullptr ? blob->bytes : std::get<std::string_view>(value);
  // A null pointer would bind NULL.
  const char* start = bytes.empty() ? "" : bytes.data();
  if (blob != nullptr)
    return sqlite3_bind_blob64(statement, place, start, bytes.size(), SQLITE_STATIC);
  return sqlite3_bind_text64(statement, place, start, bytes.size(), SQLITE_STATIC, SQLITE_UTF8);
}

class SqliteConnection final : public Connection {
 public:
  SqliteConnection(std::string path, SqliteMode mode) : path_(std::move(path)) {
    // Counting memory takes one lock for the whole process on every allocation.
    [[maybe_unused]] static const int configured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    const bool isImmutable = mode == SqliteMode::immutable;
    const std::string name = isImmutable ? immutableUri(path_) : path_;
    const int flags = SQLITE_OPEN_NOMUTEX | (mode == SqliteMode::create ? SQLITE_OPEN_CREATE : 0) |
                      (isImmutable ? SQLITE_OPEN_URI : 0) |
                      (isImmutable || mode == SqliteMode::readOnly ? SQLITE_OPEN_READONLY
                                                                   : SQLITE_OPEN_READWRITE);
    sqlite3* opened = nullptr;
    const int status = sqlite3_open_v2(name.c_str(), &opened, flags, nullptr);
    database_.reset(opened);
    check(status);
    sqlite3_busy_timeout(opened, kBusyTimeoutMs);
  }

  // Through SQLite's descriptor: closing one of our own would drop this process's locks on the
  // file.
  std::int32_t userVersionInHeader() const {
    sqlite3_file* file = nullptr;
    check(sqlite3_file_control(database_.get(), "main", SQLITE_FCNTL_FILE_POINTER,
                               static_cast<void*>(&file)));
    std::uint32_t word = 0;
    if (file->pMethods->xRead(file, &word, sizeof word, kUserVersionOffset) != SQLITE_OK) {
      throw Failure(path_ + ": its header cannot be read");
    }
    return static_cast<std::int32_t>(be32toh(word));
  }

  void begin(Access access) override {
    if (access == Access::read) {
      run("BEGIN", {});
      return;
    }
    // SQLite before 3.51.3 can corrupt a file if one process writes while another checkpoints.
    // Checkpoints happen within commit(), so this lock keeps the two apart.
    if (!path_.empty()) {
      if (!writing_) writing_.emplace(path_, FileLock::Purpose::writing);
      writing_->lock();
    }
    try {
      run("BEGIN IMMEDIATE", {});
    } catch (const Failure&) {
      rollback();
      throw;
    }
  }

  void commit() override {
    run("COMMIT", {});
    if (writing_) writing_->unlock();
  }

  void rollback() noexcept override {
    if (isInTransaction()) sqlite3_exec(database_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    isBroken_ = isInTransaction();
    if (writing_) writing_->unlock();
  }

  bool isBroken() const override { return isBroken_; }

  void run(std::string_view statement, Values values) override { query(statement, values, {}); }

  void query(std::string_view statement, Values values, const RowVisitor& visit) override {
    const Handle<sqlite3_stmt, sqlite3_reset> running(prepared(statement));
    int place = 0;
    for (const Value& value : values.values) check(bindValue(running.get(), ++place, value));
    int status = SQLITE_OK;
    while ((status = sqlite3_step(running.get())) == SQLITE_ROW) {
      if (visit) visit(SqliteRow(running.get()));
    }
    if (status != SQLITE_DONE) check(status);
  }

  void define(std::string_view script) override {
    check(sqlite3_exec(database_.get(), std::string(script).c_str(), nullptr, nullptr, nullptr));
  }

 private:
  template <typename Object, int (*Release)(Object*)>
  struct Releaser {
    void operator()(Object* object) const { Release(object); }
  };
  template <typename Object, int (*Release)(Object*)>
  using Handle = std::unique_ptr<Object, Releaser<Object, Release>>;

  bool isInTransaction() const { return sqlite3_get_autocommit(database_.get()) == 0; }

  void check(int status) const {
    if (status == SQLITE_OK) return;
    // "disk I/O error" alone does not tell a size limit from a failing disk.
    const bool isTooLarge = status == SQLITE_IOERR && errno == EFBIG;
    throw Failure(fmt::format("{}: {}{}", path_.empty() ? "a temporary file" : path_,
                              sqlite3_errmsg(database_.get()),
                              isTooLarge ? ": the file has reached its size limit" : ""));
  }

  sqlite3_stmt* prepared(std::string_view statement) {
    if (const auto found = statements_.find(statement); found != statements_.end()) {
      return found->second.get();
    }
    sqlite3_stmt* made = nullptr;
    check(sqlite3_prepare_v3(database_.get(), replaced(std::string(statement), "$", "?").c_str(),
                             -1, SQLITE_PREPARE_PERSISTENT, &made, nullptr));
    statements_.emplace(statement, made);
    return made;
  }

  std::string path_;
  Handle<sqlite3, sqlite3_close> database_;
  std::unordered_map<std::string, Handle<sqlite3_stmt, sqlite3_finalize>, TextHash, std::equal_to<>>
      statements_;
  std::optional<FileLock> writing_;
  bool isBroken_ = false;
};

}  // namespace

std::unique_ptr<Connection> connectSqlite(const std::string& path, SqliteMode mode) {
  auto connection = std::make_unique<SqliteConnection>(path, mode);
  connection->define(kSqliteSettings);
  return connection;
}

std::int32_t userVersionInHeader(const std::string& path) {
  return SqliteConnection(path, SqliteMode::existing).userVersionInHeader();
}

}  // namespace lavex::sql
