#include <fmt/core.h>
#include <unistd.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "api/files/text.h"
#include "tools/cli/client/client.h"
#include "tools/cli/client/display.h"
#include "tools/cli/client/saved_keys.h"
#include "tools/cli/command.h"
#include "tools/terminal/layout.h"

namespace lavex::cli {
namespace {

// Never from a flag, which other users could see in the list of processes.
std::string askPassword() {
  if (isatty(STDIN_FILENO) != 0) return getpass("Password: ");
  std::string password;
  std::getline(std::cin, password);
  if (password.ends_with('\r')) password.pop_back();
  return password;
}

void keepKey(const client::Client& api, const nlohmann::json& account, bool asJson) {
  client::saveKey(api.server(), account.at("apiKey"));
  if (asJson) return client::printJson(account);
  fmt::print("You are {} on {}, with {} credits. Your API key is saved in {}.\n",
             oneLine(account.value("name", "")), api.server(),
             client::credits(account.at("balance")), client::savedKeysPath());
}

struct AccountCreate {
  std::string name;
  std::string invitation;
  client::Connection connection;

  Flags flags() {
    return connection.after({{"NAME", &name, "The password is asked for, or read from input", true},
                             {"--invitation", &invitation, "Where the server requires one"}});
  }

  void run() const {
    nlohmann::json request = {{"name", name}, {"password", askPassword()}};
    if (!invitation.empty()) request["invitation"] = invitation;
    client::Client api = client::Client::anonymous(connection);
    keepKey(api, api.post("/v1/accounts", request), connection.json);
  }
};

struct AccountLogin {
  std::string name;
  client::Connection connection;

  Flags flags() {
    return connection.after(
        {{"NAME", &name, "The password is asked for, or read from input", true}});
  }

  void run() const {
    client::Client api = client::Client::asPage(connection);
    nlohmann::json account = api.post("/v1/session", {{"name", name}, {"password", askPassword()}});
    account["apiKey"] = api.post("/v1/me/keys", {{"label", "Command line"}}).at("apiKey");
    api.remove("/v1/session");
    keepKey(api, account, connection.json);
  }
};

struct AccountLogout {
  client::Connection connection;

  Flags flags() { return connection.after({}); }

  void run() const {
    const std::string server = client::Client(connection).server();
    client::saveKey(server, "");
    if (connection.json) return client::printJson({{"ok", true}});
    fmt::print("No key is saved for {} any more.\n", server);
  }
};

struct AccountShow {
  client::Connection connection;

  Flags flags() { return connection.after({}); }

  void run() const {
    client::Client api(connection);
    nlohmann::json account = api.get("/v1/me");
    account["positions"] = api.all("/v1/me/positions");
    if (connection.json) return client::printJson(account);

    fmt::print("{} has {} credits.\n", oneLine(account.value("name", "")),
               client::credits(account.at("balance")));
    terminal::Rows rows{{"market", "paid in", "expected", "sells for", "profit", "title"}};
    for (const nlohmann::json& position : account["positions"]) {
      const auto amount = [&](const char* pointer) {
        const nlohmann::json::json_pointer place(pointer);
        return position.contains(place) ? client::credits(position[place]) : "";
      };
      rows.push_back({position.at("marketId"), position.at("settled") ? "" : amount("/paidIn"),
                      amount("/prospects/expectedValue"), amount("/prospects/saleCash"),
                      amount("/profit"), position.at("marketTitle")});
    }
    if (rows.size() > 1) terminal::printTable(rows, "rrrrrl");
  }
};

const Subcommand<AccountCreate> kAccountCreate("account create", "Sign up, and save the API key");
const Subcommand<AccountLogin> kAccountLogin("account login", "Sign in, and save a new API key");
const Subcommand<AccountLogout> kAccountLogout("account logout", "Forget the saved API key");
const Subcommand<AccountShow> kAccountShow("account show", "Show your balance and positions");

}  // namespace
}  // namespace lavex::cli
