#include <fmt/core.h>
#include <unistd.h>

#include <iostream>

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

// `keyHolder` has the field `apiKey`.
void keepKey(const client::Client& api, const client::Reply& account,
             const client::Reply& keyHolder, bool asJson) {
  const std::string& key = keyHolder["apiKey"].text();
  client::saveKey(api.server(), key);
  if (asJson) {
    return client::printJson(
        {account.text(), json::objectOf([&](json::Writer& out) { out.field("apiKey", key); })});
  }
  fmt::print("You are {} on {}, with {} credits. Your API key is saved in {}.\n",
             oneLine(account["name"].text()), api.server(),
             client::credits(account["balance"].number()), client::savedKeysPath());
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
    client::Client api = client::Client::anonymous(connection);
    const client::Reply account = api.post("/v1/accounts", [&](json::Writer& out) {
      out.field("name", name);
      out.field("password", askPassword());
      out.fieldIfAny("invitation", invitation);
    });
    keepKey(api, account, account, connection.json);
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
    const client::Reply account = api.post("/v1/session", [&](json::Writer& out) {
      out.field("name", name);
      out.field("password", askPassword());
    });
    const client::Reply key =
        api.post("/v1/me/keys", [](json::Writer& out) { out.field("label", "Command line"); });
    api.call("DELETE", "/v1/session");
    keepKey(api, account, key, connection.json);
  }
};

struct AccountLogout {
  client::Connection connection;

  Flags flags() { return connection.after({}); }

  void run() const {
    const std::string server = client::Client(connection).server();
    client::saveKey(server, "");
    if (connection.json) return client::printJson({R"({"ok":true})"});
    fmt::print("No key is saved for {} any more.\n", server);
  }
};

struct AccountShow {
  client::Connection connection;

  Flags flags() { return connection.after({}); }

  void run() const {
    client::Client api(connection);
    const client::Reply account = api.get("/v1/me");
    std::vector<client::Reply> positions = api.all("/v1/me/positions");
    // The list lacks the prospects of what changed lately.
    for (client::Reply& listed : positions) {
      const json::Value held = listed.root();
      if (held["betCount"].integer() == 0 || held.flag("settled") || held.find("prospects"))
        continue;
      listed = api.get(client::marketPath(held["marketId"].text()) + "/position");
    }
    if (connection.json) {
      const auto fields = [&](json::Writer& out) {
        out.key("positions").array(positions, [&](const client::Reply& one) {
          out.raw(one.text());
        });
      };
      return client::printJson({account.text(), json::objectOf(fields)});
    }

    fmt::print("{} has {} credits.\n", oneLine(account["name"].text()),
               client::credits(account["balance"].number()));
    const auto amountIn = [](const std::optional<json::Value>& holder, std::string_view name) {
      const auto amount = holder ? holder->find(name) : std::nullopt;
      return amount ? client::credits(amount->number()) : "";
    };
    terminal::Rows rows{{"market", "paid in", "expected", "sells for", "profit", "title"}};
    for (const client::Reply& reply : positions) {
      const json::Value position = reply.root();
      const auto prospects = position.find("prospects");
      rows.push_back({position["marketId"].text(),
                      position.flag("settled") ? "" : amountIn(position, "paidIn"),
                      amountIn(prospects, "expectedValue"), amountIn(prospects, "saleCash"),
                      amountIn(position, "profit"), position["marketTitle"].text()});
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
