paths:
  /v1/me/password:
    post:
      operationId: changePassword
      tags: [Accounts]
      summary: Change your password
      description: Your other sessions end. A guest gives no `currentPassword`, and stops being a guest.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [password]
              properties:
                currentPassword: { type: string }
                name: { type: string, description: A new name for the account. }
                password: { type: string, minLength: 8, maxLength: 1024 }
      responses: { "200": { $ref: "#/components/responses/Done" } }
  /v1/me/sign-out:
    post:
      operationId: signOutEverywhere
      tags: [Accounts]
      summary: End all your sessions
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties: { keys: { type: boolean, description: Revoke your API keys too. } }
      responses: { "200": { $ref: "#/components/responses/Done" } }
  /v1/password-resets:
    post:
      operationId: resetPassword
      tags: [Accounts]
      summary: Set a password with an admin's reset link
      description: >-
        All the account's sessions end, its API keys are revoked, and it is disconnected from the OpenID
        Connect provider. A suspended account is refused, and its link stays unused.
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [token, password]
              properties:
                token: { type: string }
                password: { type: string, minLength: 8, maxLength: 1024 }
      responses: { "200": { $ref: "#/components/responses/Account" } }
