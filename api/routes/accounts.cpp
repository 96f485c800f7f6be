#include "api/http/errors.h"
#include "api/routes/answers.h"
#include "api/routes/secret_writes.h"
#include "api/wire/ids.h"
#include "api/wire/names.h"

namespace lavex::api {
namespace {

constexpr std::int64_t kInvitationMs = 14LL * 24 * 60 * 60 * 1000;

void listAccounts(Call& call) {
  const std::string externalId = call.query().text("externalId");
  if (externalId.empty()) call.require(Access::admin);
  const auto fetch = [externalId, name = call.query().text("name"), actor = call.actor()](
                         Queries& queries, PageRequest page) {
    if (externalId.empty()) {
      return name.empty() ? queries.accounts(page) : queries.accountsStartingWith(name, page);
    }
    return withExternalId(queries, Named::account, actor, externalId, &Queries::account);
  };
  answerPage(call, fetch, &RecordWriter::account);
}

void listLedger(Call& call) {
  const auto fetch = [account = call.actor(), currency = currencyAsked(call)](Queries& queries,
                                                                              PageRequest page) {
    return queries.ledger(account, currency, page);
  };
  answerPage(call, fetch, &RecordWriter::ledgerEntry);
}

void listKeys(Call& call) {
  const auto fetch = [account = call.actor()](Queries& queries, PageRequest) {
    std::vector<Credential> keys = queries.credentials(account);
    std::erase_if(keys,
                  [](const Credential& key) { return key.terms.kind != CredentialKind::apiKey; });
    return Page<Credential>{std::move(keys)};
  };
  answerPage(call, fetch, &RecordWriter::key);
}

void issueKey(Call& call, Id account, Scope scope, const std::string& label) {
  const auto issue = [&](CredentialTerms terms) {
    terms.scope = scope;
    terms.label = label;
    return IssueCredential{account, std::move(terms)};
  };
  executeWithSecret(call, CredentialKind::apiKey, issue,
                    [&call](const Receipt& receipt, const std::string& key) {
                      const Event& event = receipt.events.back();
                      const Credential issued{event.createdId(), event.account,
                                              event.as<CredentialIssued>()->terms, event.at};
                      call.answer([issued, key](Queries& queries, json::Writer& out) {
                        RecordWriter(queries, out).key(issued);
                        out.field("apiKey", key);
                      });
                    });
}

std::string readLabel(const json::Value& body) {
  return body.optional("label", &json::Value::text).value_or("");
}

void createKey(Call& call) {
  const auto [scope, label] = call.decode([](const json::Value& body) {
    const auto given = body.find("scope");
    return std::pair(given ? given->choice<Scope>(kScopes) : Scope::trade, readLabel(body));
  });
  if (scope == Scope::service)
    refuseForbidden("only an admin issues a service key, at /v1/accounts/{id}/service-keys");
  issueKey(call, call.actor(), scope, label);
}

void createServiceKey(Call& call) {
  call.read([&call, label = call.decode(readLabel)](Queries& queries) {
    // Or the key would act for everyone, and not for its own users alone.
    if (queries.account(call.id()).admin)
      refuseForbidden("an admin's account cannot hold a service key");
    issueKey(call, call.id(), Scope::service, label);
  });
}

void grantCredits(Call& call) {
  const Money amount =
      call.decode([](const json::Value& body) { return body["amount"].credits(); });
  call.execute(GrantCredits{call.id(), amount},
               [&call](const Receipt&) { answerAccount(call, call.id()); });
}

void createInvitation(Call& call) {
  issueExpiring(call, call.actor(), CredentialKind::invitation, kInvitationMs, "invitation");
}

}  // namespace

Routes accountRoutes() {
  return {
      {"GET", "/v1/me", Access::reader, [](Call& call) { answerAccount(call, call.actor()); }},
      {"GET", "/v1/me/ledger", Access::reader, listLedger, {"tournamentId", "limit", "cursor"}},
      {"GET", "/v1/me/keys", Access::reader, listKeys},
      {"POST", "/v1/me/keys", Access::trader, createKey},
      {"DELETE", "/v1/me/keys/{id}", Access::trader,
       [](Call& call) { executeAndConfirm(call, RevokeCredential{call.id()}); }},
      {"GET",
       "/v1/accounts",
       Access::reader,
       listAccounts,
       {"externalId", "name", "limit", "cursor"}},
      {"POST", "/v1/accounts/{id}/grants", Access::admin, grantCredits},
      {"POST", "/v1/accounts/{id}/service-keys", Access::admin, createServiceKey},
      {"POST", "/v1/invitations", Access::admin, createInvitation},
  };
}

}  // namespace lavex::api
