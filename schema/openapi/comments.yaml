paths:
  /v1/markets/{id}/comments:
    parameters: [{ $ref: "#/components/parameters/id" }]
    get:
      operationId: listComments
      tags: [Comments]
      summary: A market's comments
      description: The newest thread comes first, and each comment is followed by its replies, oldest first.
      security: []
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses: { "200": { $ref: "#/components/responses/Comments" } }
    post:
      operationId: postComment
      tags: [Comments]
      summary: Comment, reply, or give the reasons for a bet
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/NewComment" } } }
      responses: { "200": { $ref: "#/components/responses/Comment" } }
  /v1/comments/{id}:
    delete:
      operationId: hideComment
      tags: [Comments]
      summary: Hide a comment (its author, the tournament's organiser or an admin)
      parameters: [{ $ref: "#/components/parameters/id" }]
      responses: { "200": { $ref: "#/components/responses/Done" } }

components:
  responses:
    Comment:
      description: The comment.
      content: { application/json: { schema: { $ref: "#/components/schemas/Comment" } } }
    Comments:
      description: A page.
      content:
        application/json:
          schema:
            type: object
            required: [items]
            properties:
              items: { type: array, items: { $ref: "#/components/schemas/Comment" } }
              nextCursor: { $ref: "#/components/schemas/Cursor" }
  schemas:
    NewComment:
      type: object
      required: [text]
      properties:
        text: { type: string, maxLength: 10000, description: Markdown. }
        parentId: { type: string, description: The comment that it answers. }
        betVersion: { type: integer, description: The `version` of one of your bets or sales here. }
    Comment:
      type: object
      required: [id, marketId, author, createdAt, hidden]
      properties:
        id: { type: string }
        marketId: { type: string }
        author: { $ref: "#/components/schemas/Person" }
        createdAt: { $ref: "#/components/schemas/Time" }
        parentId: { type: string }
        hidden: { type: boolean, description: Then only admins get its text and bet. }
        text: { type: string, description: "Markdown, as it was typed. Render it with raw HTML off." }
        bet: { $ref: "#/components/schemas/Bet" }
