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

paths:
  /healthz:
    get:
      operationId: getHealth
      tags: [Server]
      summary: Answers once the server is ready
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
      type: apiKey
      in: header
      name: Authorization
      description: "`Authorization: Key <apiKey>`"
    session:
      type: apiKey
      in: cookie
      name: lavex_session
      description: >-
        Set by signing in. A write by cookie must also send the header `X-Lavex-Page: 1`, which
        another site cannot.
  parameters:
    id: { name: id, in: path, required: true, schema: { type: string } }
    limit:
      { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 1000, default: 50 } }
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
        code: { type: string, description: A stable name for programs. }
        message: { type: string, description: A sentence for people. }
        details:
          type: object
          properties:
            field: { type: string, description: "The input at fault: `indicators[2].loading`." }
    Server:
      type: object
      required: [version, now, grant, graceSeconds, guests, invitationRequired]
      properties:
        version: { type: string }
        now: { $ref: "#/components/schemas/Time" }
        grant: { $ref: "#/components/schemas/Credits" }
        graceSeconds: { type: number, description: How long a resolution can be corrected. }
        guests: { type: boolean, description: Whether one-click guest accounts are on. }
        invitationRequired: { type: boolean }
