paths:
  /v1/manifold/indicators:
    post:
      operationId: readManifoldMarket
      tags: [Manifold]
      summary: Turn a Manifold market into indicators that mirror it
      description: It stores nothing, and refuses a market that has closed. Give an item a loading and add it to a market. A choice comes with a loading of 0, which a scenario market does not take.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                market: { type: string, description: "Its URL, slug or id." }
                saved: { type: string, description: "Instead, the text of its saved JSON." }
                answer: { type: string, description: "Only this answer, by its text or id." }
      responses:
        "200":
          description: The market's own question if it has one, then each unresolved answer.
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: { type: array, items: { $ref: "#/components/schemas/NewIndicator" } }
  /v1/markets/{id}/sources:
    get:
      operationId: listSources
      tags: [Manifold]
      summary: Manifold's current price for each mirrored question
      security: []
      parameters: [{ $ref: "#/components/parameters/id" }]
      responses:
        "200":
          description: The estimate is absent until the server has seen one.
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: { type: array, items: { $ref: "#/components/schemas/SourcePrice" } }

components:
  schemas:
    Source:
      type: object
      description: The Manifold question that this one mirrors and resolves with.
      additionalProperties: false
      required: [key, url]
      properties:
        key: { type: string, description: "`manifold:MARKET` or `manifold:MARKET:ANSWER`." }
        url: { type: string, description: Its page. }
        answerIds:
          type: array
          description: For "Other", a choice and buckets, the answers that the market had. Pass it on unchanged.
          items: { type: string }
    SourcePrice:
      allOf:
        - $ref: "#/components/schemas/Estimate"
        - type: object
          required: [questionId, url]
          properties:
            questionId: { type: string }
            url: { type: string }
            seenAt: { $ref: "#/components/schemas/Time" }
            needsResolver:
              type: boolean
              description: Manifold's resolution gives it no single answer, so a person has to resolve it here.
