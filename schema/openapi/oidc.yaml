paths:
  /v1/oidc/authorizations:
    post:
      operationId: beginOidc
      tags: [Accounts]
      summary: Begin signing in through the server's OpenID Connect provider
      description: >-
        Only on a server started with `--oidc-issuer`. This and the next steps need the header
        `X-Lavex-Page`. The next steps also need the cookie that this one sets, which lasts 30 minutes.
      security: []
      responses:
        "200":
          description: Where to send the browser. It comes back to `/oidc` with a `code` and a `state`.
          content:
            application/json:
              schema: { type: object, required: [url], properties: { url: { type: string } } }
  /v1/oidc/tokens:
    post:
      operationId: redeemOidcCode
      tags: [Accounts]
      summary: Exchange the provider's code for an ID token
      description: A code works once.
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [code, state]
              properties: { code: { type: string }, state: { type: string } }
      responses:
        "200":
          description: The token, and what signing in with it will take.
          content: { application/json: { schema: { $ref: "#/components/schemas/OidcToken" } } }
  /v1/oidc/session:
    post:
      operationId: signInByOidc
      tags: [Accounts]
      summary: Sign in by cookie with an ID token
      description: If the provider's user has no account yet, this opens one.
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [idToken]
              properties:
                idToken: { type: string }
                name: { type: string, description: Required for a new account. }
                invitation: { type: string, description: "For a new account, as in signing up." }
      responses: { "200": { $ref: "#/components/responses/Account" } }
  /v1/me/oidc:
    post:
      operationId: connectOidc
      tags: [Accounts]
      summary: Let the user of an ID token sign in to your account
      description: A guest stops being a guest.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [idToken]
              properties:
                idToken: { type: string }
                currentPassword: { type: string, description: Required if the account has one. }
                name: { type: string, description: A new name for the account. }
      responses: { "200": { $ref: "#/components/responses/Account" } }
    delete:
      operationId: disconnectOidc
      tags: [Accounts]
      summary: Stop signing in through the provider
      description: The account must have a password.
      responses: { "200": { $ref: "#/components/responses/Account" } }

components:
  schemas:
    OidcToken:
      type: object
      required: [idToken, hasAccount, needsInvitation, suggestedName]
      properties:
        idToken: { type: string }
        hasAccount: { type: boolean }
        needsInvitation: { type: boolean }
        suggestedName: { type: string, description: "The provider's name for the user, or empty." }
