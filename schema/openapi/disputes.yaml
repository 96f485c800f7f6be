paths:
  /v1/questions/{id}/disputes:
    parameters: [{ $ref: "#/components/parameters/id" }]
    get:
      operationId: listDisputes
      tags: [Questions]
      summary: The disputes of a question's answers, newest first
      security: []
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page. It includes the disputes of answers that have since been corrected.
          content:
            application/json:
              schema:
                type: object
                required: [items, mayDispute]
                properties:
                  mayDispute: { type: boolean, description: Whether you can dispute its answer now. }
                  items: { type: array, items: { $ref: "#/components/schemas/Dispute" } }
                  nextCursor: { $ref: "#/components/schemas/Cursor" }
    post:
      operationId: disputeAnswer
      tags: [Questions]
      summary: Dispute a provisional answer (holders, once for each answer)
      description: >-
        The resolver and the admins are told. The answer does not become final until it is upheld or
        changed, or until the server's `disputeHoldSeconds` have passed after its grace period.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [reason]
              properties:
                reason:
                  type: string
                  maxLength: 2000
                  description: Plain text. Whoever sees the question sees this and your name.
      responses: { "200": { $ref: "#/components/responses/Question" } }
  /v1/questions/{id}/uphold:
    post:
      operationId: upholdAnswer
      tags: [Questions]
      summary: Rule that a disputed answer stands (an admin, or the organiser of all its markets)
      description: >-
        It becomes final when its grace period ends, or at once if that is over. To rule the other
        way, resolve the question again.
      parameters: [{ $ref: "#/components/parameters/id" }]
      responses: { "200": { $ref: "#/components/responses/Question" } }

components:
  schemas:
    Dispute:
      type: object
      required: [id, at, account, outcome]
      properties:
        id: { type: string }
        at: { $ref: "#/components/schemas/Time" }
        account: { $ref: "#/components/schemas/Person" }
        reason: { type: string, description: Absent while its author is suspended. }
        outcome: { $ref: "#/components/schemas/Outcome", description: The answer that it disputes. }
