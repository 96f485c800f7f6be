paths:
  /v1/accounts/{id}/password-resets:
    post:
      operationId: issuePasswordReset
      tags: [Administration]
      summary: Make a password-reset link, good once within 24 hours
      parameters: [{ $ref: "#/components/parameters/id" }]
      responses:
        "200":
          description: The token, which is shown only once. The link is `/reset#` and this.
          content:
            application/json:
              schema:
                type: object
                required: [token, expiresAt]
                properties:
                  token: { type: string }
                  expiresAt: { $ref: "#/components/schemas/Time" }
  /v1/markets/{id}/cancel:
    post:
      operationId: cancelMarket
      tags: [Administration]
      summary: Cancel a market
      description: >-
        Its unresolved questions count as N/A here, as does one whose resolution is later withdrawn.
        They stay as they are in other markets.
      parameters: [{ $ref: "#/components/parameters/id" }]
      responses: { "200": { $ref: "#/components/responses/Done" } }
  /v1/markets/{id}/unlist:
    post:
      operationId: unlistMarket
      tags: [Administration]
      summary: Take a market out of the list, the search and its topics
      description: It can still be opened by its id, traded and settled.
      parameters: [{ $ref: "#/components/parameters/id" }]
      responses: { "200": { $ref: "#/components/responses/Market" } }
  /v1/markets/{id}/relist:
    post:
      operationId: relistMarket
      tags: [Administration]
      summary: List an unlisted market again
      parameters: [{ $ref: "#/components/parameters/id" }]
      responses: { "200": { $ref: "#/components/responses/Market" } }
  /v1/admin-log:
    get:
      operationId: listAdminLog
      tags: [Administration]
      summary: All that admins have done as admins, newest first
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses: { "200": { $ref: "#/components/responses/AdminLog" } }

components:
  responses:
    AdminLog:
      description: A page.
      content:
        application/json:
          schema:
            type: object
            required: [items]
            properties:
              items: { type: array, items: { $ref: "#/components/schemas/AdminAction" } }
              nextCursor: { $ref: "#/components/schemas/Cursor" }
  schemas:
    AdminAction:
      allOf:
        - $ref: "#/components/schemas/Happening"
        - type: object
          required: [action, admin]
          properties:
            action:
              enum:
                [grant, suspend, reinstate, promote, demote, editAccount, issueReset, issueKey, invite,
                 revoke, hideComment, resolve, withdraw, finalize, closeQuestion, editQuestion,
                 editMarket, cancelMarket, cancelOrder, declineProposal, editTournament,
                 endTournament, removeMember, fundMarket,
                 rename, setWebhook, removeWebhook, uphold, unlist, relist]
            admin: { $ref: "#/components/schemas/Person" }
            account: { $ref: "#/components/schemas/Person" }
            amount: { $ref: "#/components/schemas/Credits" }
