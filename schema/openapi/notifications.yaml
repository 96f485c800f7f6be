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
        question: { $ref: "#/components/schemas/Question", description: As it stands now. }
        questionTitle: { type: string, description: The question's title when this happened. }
        previousTitle: { type: string, description: "For an edit, the title before it." }
        outcome: { $ref: "#/components/schemas/Outcome", description: The answer that was given. }
        previousOutcome:
          $ref: "#/components/schemas/Outcome"
          description: The answer that was corrected, withdrawn or upheld.
        finalAt: { type: integer, description: When `outcome` was due to become final. }
        comment: { $ref: "#/components/schemas/Comment" }
    Notification:
      allOf:
        - $ref: "#/components/schemas/Happening"
        - type: object
          required: [kind, read]
          properties:
            kind:
              enum:
                [payout, fill, reply, resolution, proposal, due, withdrawal, rewording, ruling,
                 decision, settlement, funding, fundingRequest, dispute, upheld, move]
              description: >-
                A provisional `resolution`, its `withdrawal` and a `rewording` are of a question in
                a market where you have traded or have an order. `due` is a question of yours that
                has closed, and `ruling` one whose answer an admin gave, upheld or withdrew.
                A `decision` is on your proposal. A `settlement` is of a market that you created or
                funded. `funding` is liquidity that someone added to your market, and a
                `fundingRequest` goes to the admins. A `dispute` goes to the admins and to the question's
                creator and resolver, and `upheld` to its creator and those who disputed it. A `move`
                is a large one in a market that you follow.
            read: { type: boolean }
            amount:
              type: number
              description: "A payout, a market's points, a fill's stake, a deposit or what is left of it."
            accepted: { type: boolean, description: For a decision. }
            profit: { type: number, description: "For the payout that settles a market, all that you won or lost there." }
            dispute: { $ref: "#/components/schemas/Dispute" }
            judge: { $ref: "#/components/schemas/Person", description: Who upheld the answer. }
            before: { $ref: "#/components/schemas/Estimate", description: The forecast of `question` before a move. }
            after: { $ref: "#/components/schemas/Estimate" }
            funder: { $ref: "#/components/schemas/Person", description: Absent for the house. }
            trade: { $ref: "#/components/schemas/Trade", description: For a fill. }
            questions: { $ref: "#/components/schemas/PaidQuestions" }
            proposal: { $ref: "#/components/schemas/Proposal" }
