paths:
  /v1/topics:
    get:
      operationId: listTopics
      tags: [Markets]
      summary: The 50 commonest topics, commonest first
      description: They are counted over the 2,000 newest uses of a topic in markets that you can see.
      security: []
      responses:
        "200":
          description: The topics.
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      required: [topic, marketCount]
                      properties:
                        topic: { $ref: "#/components/schemas/Topic" }
                        marketCount: { type: integer }
  /v1/me/follows:
    get:
      operationId: getFollows
      tags: [Accounts]
      summary: The markets and topics that you follow
      responses: { "200": { $ref: "#/components/responses/Follows" } }
    post:
      operationId: changeFollow
      tags: [Accounts]
      summary: Follow a market or a topic, or stop following it
      description: You are told of large moves in what you follow, by a notification of the kind `move`.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              description: Give `marketId` or `topic`.
              properties:
                marketId: { type: string }
                topic: { $ref: "#/components/schemas/Topic" }
                following: { type: boolean, description: Set it to false to stop. }
      responses: { "200": { $ref: "#/components/responses/Follows" } }

components:
  responses:
    Follows:
      description: All that you follow, oldest first.
      content: { application/json: { schema: { $ref: "#/components/schemas/Follows" } } }
  schemas:
    Topic:
      type: string
      maxLength: 40
      description: A word or phrase without commas. It is kept in lower case, so `AI` and `ai` are one topic.
    Follows:
      type: object
      required: [marketIds, topics]
      properties:
        marketIds: { type: array, items: { type: string } }
        topics: { type: array, items: { $ref: "#/components/schemas/Topic" } }
