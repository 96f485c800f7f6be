#include "api/app/admission.h"
#include "api/http/errors.h"
#include "api/routes/answers.h"
#include "api/routes/secret_writes.h"
#include "api/wire/ids.h"
#include "api/wire/names.h"

namespace lavex::api {
namespace {

constexpr std::int64_t kInvitationMs = 14LL * 24 * 60 * 60 * 1000;

Reply listAccounts(Call& call) {
  const std::string externalId = call.input.query.text("externalId");
  if (externalId.empty()) require(call, Access::admin);
  const auto fetch = [externalId, name = call.input.query.text("name"),
                      actor = call.identity.actor](Queries& queries, PageRequest page) {
    if (externalId.empty()) {
      return name.empty() ? queries.accounts(page) : queries.accountsStartingWith(name, page);
    }
    return withExternalId(queries, Named::account, actor, externalId, &Queries::account);
  };
  return answerPage(call, fetch, &RecordWriter::account);
}

Reply listLedger(Call& call) {
  const auto fetch = [account = call.identity.actor, currency = currencyAsked(call)](
                         Queries& queries, PageRequest page) {
    return queries.ledger(account, currency, page);
  };
  return answerPage(call, fetch, &RecordWriter::ledgerEntry);
}

Reply listKeys(Call& call) {
  const auto fetch = [account = call.identity.actor](Queries& queries, PageRequest) {
    std::vector<Credential> keys = queries.credentials(account);
    std::erase_if(keys,
                  [](const Credential& key) { return key.terms.kind != CredentialKind::apiKey; });
    return Page<Credential>{std::move(keys)};
  };
  return answerPage(call, fetch, &RecordWriter::key);
}

Reply issueKey(Call& call, Id account, Scope scope, const std::string& label) {
  const auto issue = [&](CredentialTerms terms) {
    terms.scope = scope;
    terms.label = label;
    return IssueCredential{account, std::move(terms)};
  };
  const Issued issued = co_await executeWithSecret(call, CredentialKind::apiKey, issue);
  const Event& event = issued.receipt.events.back();
  const Credential key{event.createdId(), event.account, event.as<CredentialIssued>()->terms,
                       event.at};
  co_return co_await answer(call, [&](Queries& queries, json::Writer& out) {
    RecordWriter(queries, out).key(key);
    out.field("apiKey", issued.secret);
  });
}

std::string readLabel(const json::Value& body) {
  return body.optional("label", &json::Value::text).value_or("");
}

Reply createKey(Call& call) {
  Scope scope = Scope::trade;
  const std::string label = co_await call.decode([&](const json::Value& body) {
    if (const auto given = body.find("scope")) scope = given->choice<Scope>(kScopes);
    return readLabel(body);
  });
  if (scope == Scope::service)
    refuseForbidden("only an admin issues a service key, at /v1/accounts/{id}/service-keys");
  co_return co_await issueKey(call, call.identity.actor, scope, label);
}

Reply createServiceKey(Call& call) {
  const std::string label = co_await call.decode(readLabel);
  const bool isAdmin =
      co_await call.read([&](Queries& queries) { return queries.account(call.input.id()).admin; });
  // An admin's service key would act for everyone, and not for its own users alone.
  if (isAdmin) refuseForbidden("an admin's account cannot hold a service key");
  co_return co_await issueKey(call, call.input.id(), Scope::service, label);
}

Reply grantCredits(Call& call) {
  const Money amount =
      co_await call.decode([](const json::Value& body) { return body["amount"].credits(); });
  co_await call.execute(GrantCredits{call.input.id(), amount});
  co_return co_await answerAccount(call, call.input.id());
}

Reply editAccount(Call& call) {
  const EditAccount edit = co_await call.decode([&](const json::Value& body) {
    return EditAccount{.account = call.input.id(),
                       .name = body.optional("name", &json::Value::text),
                       .admin = body.optional("admin", &json::Value::boolean),
                       .suspended = body.optional("suspended", &json::Value::boolean)};
  });
  // A platform's say over its users goes with its service key, and not with its other credentials.
  if (edit.account != call.identity.actor && !call.identity.isPlatform())
    require(call, Access::admin);
  // Each entry of the admins' log records a single action.
  if (edit.name.has_value() + edit.admin.has_value() + edit.suspended.has_value() != 1) {
    refuseField("suspended", "or admin or name must be given, and only one of them");
  }
  co_return co_await executeAndAnswer(call, edit, answerAccount);
}

Reply transferCredits(Call& call) {
  if (!call.identity.isPlatform())
    refuseForbidden("only a service key, acting for its own account, can move credits");
  const TransferCredits transfer = co_await call.decode([&](const json::Value& body) {
    const Money amount = body["amount"].credits();
    const bool isToUser = body["direction"].choice<bool>(names("fromUser", "toUser"));
    return TransferCredits{call.input.id(), isToUser ? amount : -amount};
  });
  co_return co_await executeAndAnswer(call, transfer, answerAccount);
}

Reply createInvitation(Call& call) {
  return issueExpiring(call, call.identity.actor, CredentialKind::invitation, kInvitationMs,
                       "invitation");
}

}  // namespace

Routes accountRoutes() {
  return {
      {"GET", "/v1/me", Access::reader,
       [](Call& call) { return answerAccount(call, call.identity.actor); }},
      {"GET", "/v1/me/ledger", Access::reader, listLedger, {"tournamentId", "limit", "cursor"}},
      {"GET", "/v1/me/keys", Access::reader, listKeys},
      {"POST", "/v1/me/keys", Access::trader, createKey},
      {"DELETE", "/v1/me/keys/{id}", Access::trader,
       [](Call& call) { return executeAndConfirm(call, RevokeCredential{call.input.id()}); }},
      {"GET",
       "/v1/accounts",
       Access::reader,
       listAccounts,
       {"externalId", "name", "limit", "cursor"}},
      {"PATCH", "/v1/accounts/{id}", Access::trader, editAccount},
      {"POST", "/v1/accounts/{id}/transfers", Access::trader, transferCredits},
      {"POST", "/v1/accounts/{id}/grants", Access::admin, grantCredits},
      {"POST", "/v1/accounts/{id}/service-keys", Access::admin, createServiceKey},
      {"POST", "/v1/invitations", Access::admin, createInvitation},
  };
}

}  // namespace lavex::api
