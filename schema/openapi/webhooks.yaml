paths:
  /v1/accounts/{id}/webhook:
    get:
      operationId: getWebhook
      tags: [Stream]
      summary: An account's webhook, and how far it has come (the account itself, or admins)
      parameters: [{ $ref: "#/components/parameters/id" }]
      responses:
        "200":
          description: "`webhook` is absent if it has none."
          content:
            application/json:
              schema: { type: object, properties: { webhook: { $ref: "#/components/schemas/Webhook" } } }
    post:
      operationId: setWebhook
      tags: [Stream]
      summary: Set an account's webhook (admins)
      description: >-
        The server posts a `WebhookBody` to this address, signed by the Standard Webhooks scheme, until
        it gets a 2xx. A new webhook starts with the next event. Setting one again replaces its address
        and its secret, and keeps its place.
      parameters: [{ $ref: "#/components/parameters/id" }]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [url]
              properties: { url: { type: string, maxLength: 2000 } }
      responses:
        "200":
          description: The secret that signs its requests, which is shown only once.
          content:
            application/json:
              schema: { type: object, required: [secret], properties: { secret: { type: string } } }
    delete:
      operationId: removeWebhook
      tags: [Stream]
      summary: Remove an account's webhook, and drop what it has not been sent (admins)
      parameters: [{ $ref: "#/components/parameters/id" }]
      responses: { "200": { $ref: "#/components/responses/Done" } }

components:
  schemas:
    Webhook:
      type: object
      required: [url, deliveredThrough, lastSequence]
      properties:
        url: { type: string }
        deliveredThrough: { type: integer, description: It has had all its messages up to this `sequence`. }
        lastSequence: { type: integer, description: That of the exchange's newest event. }
        failure: { type: string, description: Why the last try failed. Absent if it did not. }
    WebhookBody:
      type: object
      required: [type, timestamp, data]
      properties:
        type: { const: messages }
        timestamp: { type: string, description: "The time up to which it has the messages, in ISO 8601." }
        data:
          type: array
          description: What the channels `events`, `account` and `users` send, oldest first, without `latent`.
          items:
            oneOf:
              - $ref: "#/components/schemas/EventMessage"
              - $ref: "#/components/schemas/AccountMessage"
