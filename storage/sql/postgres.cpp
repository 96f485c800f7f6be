#include <endian.h>
#include <fmt/core.h>
#include <libpq-fe.h>

#include <array>
#include <unordered_map>
#include <utility>
#include <vector>

#include "storage/sql/connection.h"

namespace lavex::sql {
namespace {

// From pg_type.
constexpr Oid kByteaType = 17;
constexpr Oid kBigintType = 20;
constexpr Oid kIntegerType = 23;
constexpr Oid kTextType = 25;
constexpr int kBinaryFormat = 1;
constexpr int kDeferredMax = 2000;
// It spells "lavex". Markets' locks use their ids, which stay far below it.
constexpr std::int64_t kWritersLock = 0x6C'61'76'65'78;

// Plans are made once, often while the tables are nearly empty, so they are held to the indexes.
constexpr const char* kPostgresSettings =
    "SET enable_seqscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off;"
    "SET enable_bitmapscan = off; SET jit = off; SET plan_cache_mode = force_generic_plan;"
    "SET client_min_messages = error;"
    // A machine that vanishes must not keep its place in the queue for a lock.
    "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3;"
    "SELECT set_config('synchronous_commit', 'on', false)"
    " WHERE current_setting('synchronous_commit') = 'off'";

using ResultPtr = std::unique_ptr<PGresult, decltype(&PQclear)>;

class PostgresRow final : public Row {
 public:
  PostgresRow(const PGresult* result, int row) : result_(result), row_(row) {}

  int columns() const override { return PQnfields(result_); }

  Value value(int column) const override {
    if (PQgetisnull(result_, row_, column) != 0) return std::int64_t{0};
    const std::string_view bytes(PQgetvalue(result_, row_, column),
                                 PQgetlength(result_, row_, column));
    switch (PQftype(result_, column)) {
      case kBigintType:
        return static_cast<std::int64_t>(be64toh(wordOf<std::uint64_t>(bytes)));
      case kIntegerType:
        return std::int64_t{static_cast<std::int32_t>(be32toh(wordOf<std::uint32_t>(bytes)))};
      case kByteaType:
        return Bytes{bytes};
      default:
        return bytes;
    }
  }

 private:
  template <typename Word>
  static Word wordOf(std::string_view bytes) {
    Word word = 0;
    bytes.copy(reinterpret_cast<char*>(&word), sizeof word);
    return word;
  }

  const PGresult* result_;
  int row_;
};

// A statement's parameters in the form that libpq sends.
struct WireValues {
  explicit WireValues(std::span<const Value> values) : words(values.size()) {
    for (const Value& value : values) {
      if (const auto* number = std::get_if<std::int64_t>(&value)) {
        std::uint64_t& word = words[types.size()];
        word = htobe64(static_cast<std::uint64_t>(*number));
        add(kBigintType, {reinterpret_cast<const char*>(&word), sizeof word});
      } else if (const auto* blob = std::get_if<Bytes>(&value)) {
        add(kByteaType, blob->bytes);
      } else {
        add(kTextType, std::get<std::string_view>(value));
      }
    }
  }

  void add(Oid type, std::string_view bytes) {
    types.push_back(type);
    // A null pointer would send NULL.
    starts.push_back(bytes.empty() ? "" : bytes.data());
    lengths.push_back(static_cast<int>(bytes.size()));
    formats.push_back(kBinaryFormat);
  }

  std::vector<std::uint64_t> words;
  std::vector<Oid> types;
  std::vector<const char*> starts;
  std::vector<int> lengths;
  std::vector<int> formats;
};

// libpq's own complaints quote the URL, or the piece of a password that it took for something else.
void requireSoundUrl(const std::string& url) {
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> options(
      PQconninfoParse(url.c_str(), nullptr), PQconninfoFree);
  bool isSound = options != nullptr;
  for (const PQconninfoOption* option = options.get(); isSound && option->keyword != nullptr;
       ++option) {
    const std::string_view name = option->keyword;
    const std::string_view value = option->val != nullptr ? option->val : "";
    if (name == "host") isSound = value.find('@', 1) == std::string_view::npos;
    if (name == "port") isSound = value.find_first_not_of("0123456789,") == std::string_view::npos;
  }
  if (isSound) return;
  throw Failure(
      "PostgreSQL: the URL cannot be read; in a password, write % as %25, / as %2F and @ as %40");
}

// Statements that return nothing are sent without waiting, so a batch takes one round trip.
class PostgresConnection final : public Connection {
 public:
  PostgresConnection(const std::string& url, Access access) : connection_(nullptr, PQfinish) {
    requireSoundUrl(url);
    // The URL comes last, so its settings win.
    const std::array keys{"connect_timeout", "tcp_user_timeout",
                          "keepalives_idle", "application_name",
                          "client_encoding", "target_session_attrs",
                          "dbname",          static_cast<const char*>(nullptr)};
    const std::array settings{"10",        "30000",
                              "10",        "lavex",
                              "UTF8",      access == Access::write ? "read-write" : "any",
                              url.c_str(), static_cast<const char*>(nullptr)};
    connection_.reset(PQconnectdbParams(keys.data(), settings.data(), 1));
    check(PQstatus(connection_.get()) == CONNECTION_OK);
    runScript(kPostgresSettings);
  }

  void begin(Access access) override {
    if (access == Access::read) {
      run("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", {});
      return;
    }
    run(kBeginLocking, {});
    run(kTakeLock, {kWritersLock});
  }

  void commit() override { query("COMMIT", {}, {}); }

  void rollback() noexcept override {
    try {
      if (!isBroken()) query("ROLLBACK", {}, {});
    } catch (const std::exception&) {
      isBroken_ = true;
    }
  }

  bool isBroken() const override { return isBroken_; }

  void run(std::string_view statement, Values values) override {
    send(statement, values);
    if (deferred_ >= kDeferredMax) receive();
  }

  void query(std::string_view statement, Values values, const RowVisitor& visit) override {
    send(statement, values);
    const ResultPtr result = receive();
    if (!visit) return;
    for (int row = 0; row < PQntuples(result.get()); ++row) visit(PostgresRow(result.get(), row));
  }

  void define(std::string_view script) override {
    if (deferred_ > 0) receive();
    check(PQexitPipelineMode(connection_.get()) == 1);
    runScript(
        replaced(replaced(replaced(std::string(script), " INTEGER", " BIGINT"), " BLOB", " BYTEA"),
                 " WITHOUT ROWID", ""));
  }

 private:
  // After any failure the connection is given up, and the server rolls back for it.
  void check(bool succeeded, const PGresult* result = nullptr) {
    if (succeeded) return;
    std::string message =
        result != nullptr ? PQresultErrorMessage(result) : PQerrorMessage(connection_.get());
    message.erase(message.find_last_not_of('\n') + 1);
    isBroken_ = true;
    connection_.reset();
    throw Failure("PostgreSQL: " + message);
  }

  void checkResult(const PGresult* result) {
    const ExecStatusType status = PQresultStatus(result);
    check(status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK || status == PGRES_EMPTY_QUERY,
          result);
  }

  void runScript(const std::string& script) {
    const ResultPtr result(PQexec(connection_.get(), script.c_str()), PQclear);
    checkResult(result.get());
    check(PQenterPipelineMode(connection_.get()) == 1);
  }

  void send(std::string_view statement, Values values) {
    if (isBroken_) throw Failure("PostgreSQL: the connection is lost");
    const WireValues wire(values.values);
    const int count = static_cast<int>(wire.types.size());
    auto name = names_.find(statement);
    if (name == names_.end()) {
      name = names_.emplace(statement, fmt::format("s{}", names_.size())).first;
      check(PQsendPrepare(connection_.get(), name->second.c_str(), name->first.c_str(), count,
                          wire.types.data()) == 1);
      ++deferred_;
    }
    check(PQsendQueryPrepared(connection_.get(), name->second.c_str(), count, wire.starts.data(),
                              wire.lengths.data(), wire.formats.data(), kBinaryFormat) == 1);
    ++deferred_;
  }

  // Waits for all that was sent, and returns the last result.
  ResultPtr receive() {
    check(PQpipelineSync(connection_.get()) == 1);
    ResultPtr last(nullptr, PQclear);
    for (; deferred_ > 0; --deferred_) {
      last.reset(PQgetResult(connection_.get()));
      checkResult(last.get());
      // A null ends each statement's results.
      check(ResultPtr(PQgetResult(connection_.get()), PQclear) == nullptr);
    }
    const ResultPtr end(PQgetResult(connection_.get()), PQclear);
    check(PQresultStatus(end.get()) == PGRES_PIPELINE_SYNC);
    return last;
  }

  std::unique_ptr<PGconn, decltype(&PQfinish)> connection_;
  std::unordered_map<std::string, std::string, TextHash, std::equal_to<>> names_;
  // Statements whose results are not read yet.
  int deferred_ = 0;
  bool isBroken_ = false;
};

}  // namespace

std::unique_ptr<Connection> connectPostgres(const std::string& url, Access access) {
  return std::make_unique<PostgresConnection>(url, access);
}

}  // namespace lavex::sql
