#include <fmt/core.h>

#include <iostream>

#include "api/guard/secrets.h"
#include "api/json/writer.h"
#include "api/service/blocking.h"
#include "engine/core/refusal.h"
#include "storage/database.h"
#include "tools/cli/command.h"

namespace lavex::cli {
namespace {

class Admin {
 public:
  Flags flags() {
    return {
        {"NAME", &name_, "The account, which is opened if it does not exist", true},
        {"--db", &database_, "The server's SQLite file or postgres:// URL", false, "LAVEX_DB",
         "FILE_OR_URL"},
        {"--create", &creates_, "Start a new exchange if the database does not exist"},
        {"--password-stdin", &readsPassword_,
         "Set its password from standard input, to sign in with a browser"},
        {"--promote", &promotes_, "Make an account that already exists an admin"},
        {"--json", &json_, "Print JSON"},
    };
  }

  void run() {
    api::initializeSecrets();
    std::optional<std::string> passwordHash;
    if (std::string password; readsPassword_) {
      std::getline(std::cin, password);
      passwordHash = api::hashPassword(password);
    }
    api::Secret key = api::makeSecret(CredentialKind::apiKey, api::randomSeed());
    key.terms.label = "lavex admin";
    const Id id = appoint(passwordHash, key.terms);
    if (!json_)
      return fmt::print("{} is an admin. Its new API key, shown only now:\n{}\n", name_, key.text);
    fmt::print("{}\n", json::objectOf([&](json::Writer& out) {
                 out.field("id", fmt::to_string(id));
                 out.field("apiKey", key.text);
               }));
  }

 private:
  Id appoint(const std::optional<std::string>& passwordHash, const CredentialTerms& key) const {
    if (creates_) const Database created(database_, Database::Role::founder);
    Service service({.database = database_, .visitor = true});
    std::optional<Account> account;
    readAndWait(service, [&](Queries& queries) { account = queries.accountNamed(name_); });
    if (!account) {
      return service
          .call({kOperator, OpenAccount{name_, passwordHash.value_or(""), {key}, false, true}})
          .subject;
    }
    // Anyone may have registered the name, and would keep their password and keys.
    if (!account->admin && !promotes_) {
      refuseField("NAME",
                  "is an account that already exists: add --promote if it is the right one");
    }
    service.call(
        {kOperator,
         EditAccount{.account = account->id, .passwordHash = passwordHash, .admin = true}});
    service.call({kOperator, IssueCredential{account->id, key}});
    return account->id;
  }

  std::string name_;
  std::string database_ = "lavex.db";
  bool creates_ = false;
  bool readsPassword_ = false;
  bool promotes_ = false;
  bool json_ = false;
};

const Subcommand<Admin> kAdmin("admin", "Make an account an admin, and print a new API key for it");

}  // namespace
}  // namespace lavex::cli
