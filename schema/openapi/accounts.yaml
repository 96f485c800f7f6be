paths:
  /v1/accounts:
    get:
      operationId: listAccounts
      tags: [Accounts]
      summary: All accounts (admins), or a platform's own user by `externalId`
      parameters:
        - $ref: "#/components/parameters/externalId"
        - { name: name, in: query, description: "For admins: one page of the names that start so.", schema: { type: string } }
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: { type: array, items: { $ref: "#/components/schemas/Account" } }
                  nextCursor: { $ref: "#/components/schemas/Cursor" }
    post:
      operationId: createAccount
      tags: [Accounts]
      summary: Sign up
      description: >-
        With the header `X-Lavex-Page`, it signs the browser in, and makes no key. With a service key, it opens an
        account for one of the platform's users, which has no password.
      security: []
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/SignUp" } } }
      responses:
        "200":
          description: The account, and its first key, which is shown only once.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Account"
                  - type: object
                    properties: { apiKey: { type: string, description: Absent with `X-Lavex-Page`. } }
  /v1/guests:
    post:
      operationId: createGuest
      tags: [Accounts]
      summary: Make a guest account and sign the browser in
      description: >-
        Only on a server started with `--guests`. Needs the header `X-Lavex-Page`. A repeat with the
        same `Idempotency-Key` gets the same guest's session, so keep the key secret. One of fewer
        than 32 characters is ignored.
      security: []
      responses: { "200": { $ref: "#/components/responses/Account" } }
  /v1/session:
    get:
      operationId: getSession
      tags: [Accounts]
      summary: Who is signed in, if anyone
      security: []
      responses:
        "200":
          description: "`account` is absent when nobody is."
          content:
            application/json:
              schema:
                { type: object, properties: { account: { $ref: "#/components/schemas/Account" } } }
    post:
      operationId: signIn
      tags: [Accounts]
      summary: Sign in by cookie
      description: Needs the header `X-Lavex-Page`.
      security: []
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/SignIn" } } }
      responses: { "200": { $ref: "#/components/responses/Account" } }
    delete:
      operationId: signOut
      tags: [Accounts]
      summary: Sign out
      responses: { "200": { $ref: "#/components/responses/Done" } }
  /v1/me:
    get:
      operationId: getMe
      tags: [Accounts]
      summary: Your account
      responses: { "200": { $ref: "#/components/responses/Account" } }
  /v1/me/delete:
    post:
      operationId: deleteAccount
      tags: [Accounts]
      summary: Delete your account
      description: >-
        Its orders end, its keys and sessions are revoked, and its name and `externalId` become free.
        Its bets, comments and markets stay, under the name "Deleted account". Its credits stay too,
        and only its platform can move them. An account without a password needs a session, or its platform's service key.
        An admin, or an account with a service key, cannot be deleted. A repeat is refused, because the
        account is gone.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                currentPassword: { type: string, description: Required if the account has one. }
      responses: { "200": { $ref: "#/components/responses/Done" } }
  /v1/me/ledger:
    get:
      operationId: listLedger
      tags: [Accounts]
      summary: Every change of your balance, newest first
      parameters:
        - $ref: "#/components/parameters/tournamentId"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: { type: array, items: { $ref: "#/components/schemas/LedgerEntry" } }
                  nextCursor: { $ref: "#/components/schemas/Cursor" }
  /v1/me/keys:
    get:
      operationId: listKeys
      tags: [Accounts]
      summary: Your API keys
      responses:
        "200":
          description: All of them.
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties: { items: { type: array, items: { $ref: "#/components/schemas/Key" } } }
    post:
      operationId: createKey
      tags: [Accounts]
      summary: Make an API key
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                label: { type: string, maxLength: 120 }
                scope: { $ref: "#/components/schemas/Scope" }
      responses: { "200": { $ref: "#/components/responses/NewKey" } }
  /v1/me/keys/{id}:
    delete:
      operationId: revokeKey
      tags: [Accounts]
      summary: Revoke an API key
      parameters: [{ $ref: "#/components/parameters/id" }]
      responses: { "200": { $ref: "#/components/responses/Done" } }
  /v1/accounts/{id}:
    patch:
      operationId: editAccount
      tags: [Accounts]
      summary: Rename, suspend or reinstate an account, or make or unmake an admin
      parameters: [{ $ref: "#/components/parameters/id" }]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              description: Give one of the three.
              properties:
                name: { type: string, description: "For the account itself, its platform's service key or an admin." }
                suspended:
                  type: boolean
                  description: For its platform's service key or an admin. Only an admin lifts an admin's suspension.
                admin: { type: boolean, description: For admins. }
      responses: { "200": { $ref: "#/components/responses/Account" } }
  /v1/accounts/{id}/transfers:
    post:
      operationId: transferCredits
      tags: [Accounts]
      summary: Move credits between a platform and one of its users (service keys)
      description: Answers with the user's account.
      parameters: [{ $ref: "#/components/parameters/id" }]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [amount, direction]
              properties:
                amount: { $ref: "#/components/schemas/Credits" }
                direction: { enum: [toUser, fromUser] }
      responses: { "200": { $ref: "#/components/responses/Account" } }
  /v1/accounts/{id}/grants:
    post:
      operationId: grantCredits
      tags: [Accounts]
      summary: Grant credits (admins)
      parameters: [{ $ref: "#/components/parameters/id" }]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [amount]
              properties: { amount: { $ref: "#/components/schemas/Credits" } }
      responses: { "200": { $ref: "#/components/responses/Account" } }
  /v1/accounts/{id}/service-keys:
    post:
      operationId: createServiceKey
      tags: [Accounts]
      summary: Give a platform's account a service key (admins)
      parameters: [{ $ref: "#/components/parameters/id" }]
      requestBody:
        content:
          application/json:
            schema:
              { type: object, additionalProperties: false, properties: { label: { type: string } } }
      responses: { "200": { $ref: "#/components/responses/NewKey" } }
  /v1/invitations:
    post:
      operationId: createInvitation
      tags: [Accounts]
      summary: Make an invitation, good for one sign-up within 14 days (admins)
      responses:
        "200":
          description: The invitation, which is shown only once.
          content:
            application/json:
              schema:
                type: object
                required: [invitation, expiresAt]
                properties:
                  invitation: { type: string }
                  expiresAt: { $ref: "#/components/schemas/Time" }

components:
  responses:
    NewKey:
      description: The key. `apiKey` is shown only once.
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Key"
              - { type: object, required: [apiKey], properties: { apiKey: { type: string } } }
    Account:
      description: The account.
      content: { application/json: { schema: { $ref: "#/components/schemas/Account" } } }
  schemas:
    SignIn:
      type: object
      additionalProperties: false
      required: [name, password]
      properties: { name: { type: string }, password: { type: string } }
    SignUp:
      type: object
      additionalProperties: false
      required: [name]
      properties:
        name: { type: string }
        externalId: { type: string, description: "With a service key, the platform's own id." }
        grant: { type: boolean, description: "With a service key, `false` opens the account with no credits." }
        password: { type: string, minLength: 8, maxLength: 1024 }
        invitation: { type: string, description: "Where the server requires one: an admin's, or that of a tournament that an admin organises." }
    Person:
      type: object
      required: [id, name]
      properties:
        id: { type: string }
        name: { type: string }
        platform: { $ref: "#/components/schemas/PlatformName" }
    PlatformName:
      type: string
      description: For a platform's user, the platform's name. Their own name is unique only among its users.
    Account:
      type: object
      required: [id, name, balance, admin, createdAt]
      properties:
        id: { type: string }
        name: { type: string }
        balance: { $ref: "#/components/schemas/Credits" }
        admin: { type: boolean }
        guest: { type: boolean }
        suspended: { type: boolean }
        deleted: { type: boolean }
        hasPassword: { type: boolean }
        hasOidc: { type: boolean, description: Whether it can sign in through an OpenID Connect provider. }
        externalId: { type: string }
        platform: { $ref: "#/components/schemas/PlatformName" }
        createdAt: { $ref: "#/components/schemas/Time" }
        textBytes: { type: integer, description: "The text that it has stored, which counts against its quota." }
    Scope:
      enum: [read, trade, service]
      description: A `read` key can change nothing. The default is `trade`. Admins issue `service` keys.
    Key:
      type: object
      required: [id, label, scope, createdAt]
      properties:
        id: { type: string }
        label: { type: string }
        hint: { type: string, description: The key's first characters. }
        scope: { $ref: "#/components/schemas/Scope" }
        createdAt: { $ref: "#/components/schemas/Time" }
    LedgerEntry:
      allOf:
        - $ref: "#/components/schemas/TradeFacts"
        - $ref: "#/components/schemas/LedgerLine"
    LedgerReason: { enum: [grant, deposit, stake, sale, payout, refund, order, transfer] }
    LedgerLine:
      type: object
      required: [at, reason, amount]
      properties:
        at: { $ref: "#/components/schemas/Time" }
        reason: { $ref: "#/components/schemas/LedgerReason" }
        counterparty: { $ref: "#/components/schemas/Person", description: The other side of a transfer. }
        balance: { type: number, description: Afterwards. }
        amount: { type: number, description: Negative when credits left the account. }
        marketId: { type: string }
        marketTitle: { type: string }
        questionTitle: { type: string, description: That of `questionId` at the time. }
        reworded: { type: boolean }
        answers:
          $ref: "#/components/schemas/Answers"
          description: For a trade in one question's shares, what that question can resolve to.
        cost:
          type: number
          description: For a fill, its stake. That comes out of the order's budget, so it is not in `amount`.
        questions: { $ref: "#/components/schemas/PaidQuestions" }
    PaidQuestions:
      type: array
      description: For a payout, the questions whose shares it pays.
      items:
        type: object
        required: [id, title]
        properties: { id: { type: string }, title: { type: string } }
