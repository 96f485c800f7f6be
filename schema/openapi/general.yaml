openapi: 3.1.0
info:
  title: Lavex
  version: "1"
  summary: An exchange for latent-variable prediction markets.
  description: >-
    Times and dates are epoch milliseconds, amounts are credits with at most six decimals, and ids
    are strings. Unknown request fields and query parameters are refused. Any write takes an
    `Idempotency-Key` header, honoured for 24 hours. Everything shown of a market is conditional on
    the questions resolved so far.
  license: { name: MIT, identifier: MIT }
servers: [{ url: / }]
security: [{ apiKey: [] }, { session: [] }]
tags:
  - { name: Markets }
  - { name: Trading }
  - { name: Standing orders }
  - { name: Questions }
  - { name: Analysis }
  - { name: Accounts }
  - { name: Tournaments }
  - { name: Comments }
  - { name: Administration }
  - { name: Stream }
  - name: Calc
    description: The mathematics alone, for a platform with its own accounts and money. Nothing is stored.
  - { name: Manifold }
  - { name: History }
  - { name: Scores }
  - { name: Server }

paths:
  /healthz:
    get:
      operationId: getHealth
      tags: [Server]
      summary: Whether the server can take writes
      description: >-
        Answers 503 `storageUnavailable` while the database is down, full or not answering. The
        answer may be a second old.
      security: []
      responses: { "200": { $ref: "#/components/responses/Done" } }
  /v1/openapi.json:
    get:
      operationId: getSpecification
      tags: [Server]
      summary: This document
      security: []
      responses:
        "200":
          description: The specification.
          content: { application/json: { schema: { type: object } } }
  /v1/reference:
    get:
      operationId: getReference
      tags: [Server]
      summary: This document as a page
      security: []
      responses:
        "200": { description: The page., content: { text/html: { schema: { type: string } } } }
  /metrics:
    get:
      operationId: getMetrics
      tags: [Server]
      summary: Prometheus metrics
      description: It takes an admin's key, for which the scope `read` is enough.
      responses:
        "200": { description: The metrics., content: { text/plain: { schema: { type: string } } } }
  /v1/server:
    get:
      operationId: getServer
      tags: [Server]
      summary: How this server is set up
      security: []
      responses:
        "200":
          description: The set-up.
          content: { application/json: { schema: { $ref: "#/components/schemas/Server" } } }

components:
  securitySchemes:
    apiKey:
      type: http
      scheme: bearer
      description: >-
        Programs send `Authorization: Bearer <apiKey>`, or `Key` in place of `Bearer`. A service key acts
        for one of the accounts that it opened by adding `X-Lavex-Account: <id>`.
    session:
      type: apiKey
      in: cookie
      name: lavex_session
      description: >-
        Browsers get a cookie by signing in. A write by cookie must also send the header `X-Lavex-Page: 1`, which
        another site cannot.
  parameters:
    id: { name: id, in: path, required: true, schema: { type: string } }
    idempotencyKey:
      name: Idempotency-Key
      in: header
      description: A repeat with the same key within 24 hours gets the first answer, and changes nothing.
      schema: { type: string, maxLength: 255 }
    actingAccount:
      name: X-Lavex-Account
      in: header
      description: With a service key, the id of the platform's user for whom the request acts.
      schema: { type: string }
    limit:
      { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 1000, default: 50 } }
    externalId:
      name: externalId
      in: query
      description: Only what has this id of your own, or of `creatorId`'s.
      schema: { type: string }
    cursor:
      name: cursor
      in: query
      description: The `nextCursor` of the page before.
      schema: { type: string }
  responses:
    Done:
      description: Done.
      content:
        application/json:
          schema: { type: object, required: [ok], properties: { ok: { const: true } } }
    Refused:
      description: The request was refused and changed nothing.
      content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } }
  schemas:
    Time: { type: integer, description: Epoch milliseconds. }
    Credits: { type: number, description: Credits with at most six decimals. }
    Cursor: { type: string, description: Absent on the last page. }
    Error:
      type: object
      required: [code, message, details]
      properties:
        code: { $ref: "#/components/schemas/ErrorCode" }
        message: { type: string, description: A sentence for people. }
        details:
          type: object
          properties:
            field: { type: string, description: "The input at fault: `indicators[2].loading`." }
    Server:
      type: object
      required: [version, now, grant, graceSeconds, disputeHoldSeconds, textQuotaBytes, guests, invitationRequired, membersOnly, manifold]
      properties:
        version: { type: string }
        now: { $ref: "#/components/schemas/Time" }
        grant: { $ref: "#/components/schemas/Credits" }
        graceSeconds: { type: number, description: How long a resolution can be corrected. }
        disputeHoldSeconds: { type: number, description: How much longer a disputed one waits for a ruling. }
        textQuotaBytes: { type: integer, description: "The text that a new account can store, and as much again every 30 days." }
        guests: { type: boolean, description: Whether one-click guest accounts are on. }
        invitationRequired: { type: boolean }
        membersOnly: { type: boolean, description: Whether routes that are otherwise open to anyone take an account. }
        manifold: { type: boolean, description: Whether it can look Manifold markets up. }
        oidcName: { type: string, description: "What to call its OpenID Connect provider, if it has one." }
