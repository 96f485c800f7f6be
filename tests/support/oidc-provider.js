// A real OpenID Connect provider on a free loopback port. It signs in whoever gives a login.
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";

import Provider from "oidc-provider";

export const CLIENT_ID = "lavex:test";
// Basic authentication must encode these characters.
const CLIENT_SECRET = "a secret: with+odd/signs=";
const LOGIN_PAGE = `<!doctype html><title>Provider</title><form>
  <label>Login <input name="login"></label>
  <button>Allow</button> <button name="deny" value="1">Deny</button></form>`;

function newKey(algorithm) {
  const { privateKey } = algorithm.startsWith("ES")
    ? generateKeyPairSync("ec", { namedCurve: "P-256" })
    : generateKeyPairSync("rsa", { modulusLength: 2048 });
  return privateKey;
}

async function interact(provider, request, response) {
  const query = new URL(request.url, provider.issuer).searchParams;
  if (query.has("deny"))
    return provider.interactionFinished(request, response, { error: "access_denied" });
  const accountId = query.get("login");
  if (!accountId) return response.setHeader("Content-Type", "text/html").end(LOGIN_PAGE);
  const grant = new provider.Grant({ accountId, clientId: CLIENT_ID });
  grant.addOIDCScope("openid profile");
  const result = { login: { accountId }, consent: { grantId: await grant.save() } };
  return provider.interactionFinished(request, response, result);
}

/** Start a server with its `flags` and `env`, then `register` that server. */
export async function startOidcProvider() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const issuer = `http://127.0.0.1:${listener.address().port}`;
  const self = {
    issuer,
    flags: ["--oidc-issuer", issuer, "--oidc-client-id", CLIENT_ID, "--oidc-name", "Example ID"],
    env: { LAVEX_OIDC_CLIENT_SECRET: CLIENT_SECRET },
    isDown: false,
    /** Each call starts the provider anew, with a new `privateKey`. */
    register(servers, { algorithm = "RS256", authentication = "client_secret_basic" } = {}) {
      self.privateKey = newKey(algorithm);
      const provider = new Provider(issuer, {
        clients: [
          {
            client_id: CLIENT_ID,
            client_secret: CLIENT_SECRET,
            redirect_uris: servers.map(({ url }) => `${url}/oidc`),
            id_token_signed_response_alg: algorithm,
            token_endpoint_auth_method: authentication,
          },
        ],
        clientAuthMethods: [authentication],
        jwks: { keys: [self.privateKey.export({ format: "jwk" })] },
        cookies: { keys: [randomUUID()] },
        claims: { profile: ["preferred_username"] },
        conformIdTokenClaims: false,
        features: { devInteractions: { enabled: false } },
        findAccount: (_, sub) => ({
          accountId: sub,
          claims: () => ({ sub, preferred_username: sub }),
        }),
        pkce: { required: () => true },
        ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
      });
      const handle = provider.callback();
      listener.removeAllListeners("request").on("request", (request, response) => {
        if (self.isDown) request.destroy();
        else if (request.url.startsWith("/interaction/")) interact(provider, request, response);
        else handle(request, response);
      });
    },
    stop() {
      listener.close();
      listener.closeAllConnections();
    },
  };
  return self;
}
