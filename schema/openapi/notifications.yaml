paths:
  /v1/me/notifications:
    get:
      operationId: listNotifications
      tags: [Accounts]
      summary: Your notifications, newest first
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses: { "200": { $ref: "#/components/responses/Notifications" } }
  /v1/me/notifications/read:
    post:
      operationId: readNotifications
      tags: [Accounts]
      summary: Mark a notification, and all before it, as read
      requestBody:
        required: true
        content:
          application/json:
            schema: { type: object, required: [through], properties: { through: { type: string } } }
      responses: { "200": { $ref: "#/components/responses/Done" } }

components:
  responses:
    Notifications:
      description: A page.
      content:
        application/json:
          schema:
            type: object
            required: [items, unreadCount]
            properties:
              items: { type: array, items: { $ref: "#/components/schemas/Notification" } }
              nextCursor: { $ref: "#/components/schemas/Cursor" }
              unreadCount: { type: integer, maximum: 100 }
  schemas:
    Happening:
      type: object
      required: [id, at]
      properties:
        id: { type: string }
        at: { $ref: "#/components/schemas/Time" }
        marketId: { type: string }
        marketTitle: { type: string }
        tournament: { $ref: "#/components/schemas/TournamentTerms" }
        question: { $ref: "#/components/schemas/Question" }
        comment: { $ref: "#/components/schemas/Comment" }
    Notification:
      allOf:
        - $ref: "#/components/schemas/Happening"
        - type: object
          required: [kind, read]
          properties:
            kind:
              enum: [payout, fill, reply, resolution, proposal, due]
              description: >-
                `resolution` is a provisional one in a market that you traded in, and `due` a
                question of yours that has closed. `question` is as it stands now.
            read: { type: boolean }
            amount: { type: number, description: "A payout, a market's points, or a fill's stake." }
            proposal: { $ref: "#/components/schemas/Proposal" }
