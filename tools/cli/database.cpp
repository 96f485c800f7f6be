#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "storage/audit.h"
#include "storage/copy.h"
#include "storage/database.h"
#include "tools/cli/command.h"

// The subcommands that work on a database itself.
namespace lavex::cli {
namespace {

Flag sourceFlag(std::string* location) {
  return {.name = "--db",
          .target = location,
          .help = "The exchange's SQLite file or postgres:// URL",
          .required = true,
          .environment = "LAVEX_DB",
          .valueName = "FILE_OR_URL"};
}

void showReplay(Seq done, Seq total) {
  if (isatty(STDERR_FILENO) == 0) return;
  fmt::print(stderr, "\r\033[K");
  if (done < total)
    fmt::print(stderr, "Replaying {} events: {}%", total, 100 * done.value() / total.value());
}

class Verify {
 public:
  Flags flags() { return {sourceFlag(&location_), {"--json", &json_, "Print JSON"}}; }

  void run() const {
    Database database(location_, Database::Role::auditor);
    Audit found = audit(database, showReplay);
    const MoneySupply credits = found.currencies[kCredits];
    if (json_) {
      const nlohmann::json report = {{"ok", found.faults.empty()},
                                     {"events", found.events.value()},
                                     {"accounts", found.accounts},
                                     {"markets", found.markets},
                                     {"granted", credits.granted.credits()},
                                     {"inWallets", credits.inWallets.credits()},
                                     {"inPots", credits.inPots.credits()},
                                     {"reserved", credits.reserved.credits()},
                                     {"faults", found.faults}};
      fmt::print("{}\n", report.dump(2, ' ', false, nlohmann::json::error_handler_t::replace));
    } else if (found.faults.empty()) {
      fmt::print("{} events, {} accounts, {} markets. Every record follows from the log.\n",
                 found.events, found.accounts, found.markets);
      fmt::print("{} credits granted = {} in accounts + {} in markets + {} reserved for orders.\n",
                 credits.granted.text(), credits.inWallets.text(), credits.inPots.text(),
                 credits.reserved.text());
    } else {
      for (const std::string& fault : found.faults) fmt::print("{}\n", fault);
    }
    if (!found.faults.empty()) throw std::runtime_error("the database failed its audit");
  }

 private:
  std::string location_;
  bool json_ = false;
};

template <Seq (*Copy)(const std::string&, const std::string&)>
class CopyExchange {
 public:
  Flags flags() {
    return {
        sourceFlag(&source_),
        {"TARGET", &target_, "A new SQLite file, or the URL of an empty PostgreSQL database", true},
        {"--json", &json_, "Print JSON"}};
  }

  void run() const {
    const Seq events = Copy(source_, target_);
    if (json_) {
      fmt::print("{}\n", nlohmann::json{{"events", events.value()}}.dump(2));
    } else {
      fmt::print("Copied {} events. `lavex serve --db TARGET` runs the copy.\n", events);
    }
  }

 private:
  std::string source_;
  std::string target_;
  bool json_ = false;
};

const Subcommand<Verify> kVerify("verify", "Audit a database: replay its log and add up its money");
const Subcommand<CopyExchange<backUp>> kBackup("backup", "Copy an exchange, even while it runs");
const Subcommand<CopyExchange<moveExchange>> kMove(
    "move", "Move a stopped exchange, as from SQLite to PostgreSQL");

}  // namespace
}  // namespace lavex::cli
