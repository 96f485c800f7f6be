paths:
  /v1/markets/{id}/signal-to-noise:
    get:
      operationId: getSignalToNoise
      tags: [Analysis]
      summary: How well the questions measure the latent
      security: []
      parameters: [{ $ref: "#/components/parameters/id" }]
      responses:
        "200":
          description: The curve, or the pairs of scenarios.
          content: { application/json: { schema: { $ref: "#/components/schemas/SignalToNoise" } } }
  /v1/markets/{id}/watchlist:
    get:
      operationId: getWatchlist
      tags: [Analysis]
      summary: Unresolved questions, by how much each would tell about the latent
      security: []
      parameters: [{ $ref: "#/components/parameters/id" }]
      responses:
        "200":
          description: The most telling first.
          content: { application/json: { schema: { $ref: "#/components/schemas/Watchlist" } } }
  /v1/markets/{id}/futures:
    post:
      operationId: sampleFutures
      tags: [Analysis]
      summary: Whole outcomes drawn from the market's belief
      security: []
      parameters: [{ $ref: "#/components/parameters/id" }]
      requestBody:
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/FuturesRequest"
                - $ref: "#/components/schemas/SupposedBet"
      responses:
        "200":
          description: The same seed gives the same futures.
          content: { application/json: { schema: { $ref: "#/components/schemas/Futures" } } }
  /v1/markets/{id}/what-if:
    post:
      operationId: whatIf
      tags: [Analysis]
      summary: The latent and the prices if some questions resolved so
      security: []
      parameters: [{ $ref: "#/components/parameters/id" }]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/WhatIfRequest"
                - $ref: "#/components/schemas/SupposedBet"
      responses:
        "200":
          description: The market as it would be.
          content: { application/json: { schema: { $ref: "#/components/schemas/View" } } }
  /v1/markets/{id}/conditional:
    post:
      operationId: getConditional
      tags: [Analysis]
      summary: The prices given a stretch of the latent, or a scenario
      security: []
      parameters: [{ $ref: "#/components/parameters/id" }]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/ConditionalRequest"
                - $ref: "#/components/schemas/SupposedBet"
      responses:
        "200":
          description: The condition's probability, and each price given it and given its opposite.
          content: { application/json: { schema: { $ref: "#/components/schemas/Conditional" } } }
  /v1/markets/{id}/total:
    post:
      operationId: getTotal
      tags: [Analysis]
      summary: The exact distribution of a weighted total of the questions
      security: []
      parameters: [{ $ref: "#/components/parameters/id" }]
      requestBody:
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/TotalRequest"
                - $ref: "#/components/schemas/SupposedBet"
      responses:
        "200":
          description: The distribution.
          content: { application/json: { schema: { $ref: "#/components/schemas/Total" } } }
  /v1/markets/{id}/headlines:
    post:
      operationId: getHeadlines
      tags: [Analysis]
      summary: The chances of the named ranges and of the total, now or after a bet
      security: []
      parameters: [{ $ref: "#/components/parameters/id" }]
      requestBody:
        content: { application/json: { schema: { $ref: "#/components/schemas/SupposedBet" } } }
      responses:
        "200":
          description: What a market's page shows under its latent.
          content: { application/json: { schema: { $ref: "#/components/schemas/Headlines" } } }

components:
  schemas:
    SupposedBet:
      type: object
      description: With a `move`, the answer is for the market as that bet would leave it. It is not placed.
      properties:
        move: { $ref: "#/components/schemas/Move" }
        budget: { $ref: "#/components/schemas/Credits" }
        maxStake: { $ref: "#/components/schemas/Credits" }
    Headlines:
      type: object
      required: [regions]
      properties:
        regions:
          type: array
          items:
            type: object
            required: [name, probability]
            properties: { name: { type: string }, probability: { type: number } }
        atLeast:
          type: number
          description: The chance that the total reaches the market's threshold, if it has one that can be counted.
    SignalToNoise:
      type: object
      required: [points, contrasts, ratio]
      properties:
        points: { $ref: "#/components/schemas/SignalCurve" }
        curves:
          type: array
          description: In a factor market, one per latent. `points` is the first.
          items: { $ref: "#/components/schemas/SignalCurve" }
        contrasts:
          type: array
          description: How well the questions tell each pair of scenarios apart.
          items:
            type: object
            required: [first, second, signal, noise, ratio]
            properties:
              first: { type: integer }
              second: { type: integer }
              signal: { type: number }
              noise: { type: number }
              ratio: { type: number }
        ratio: { type: number, description: "At the latent's mean, or the weakest pair's. 1 is advisable." }
        moreQuestions:
          type: integer
          description: How many more such questions would bring it to 1. Absent if no market holds that many.
    SignalCurve:
      type: array
      description: Per standard deviation of the latent. Empty in a scenario market.
      items:
        type: object
        required: [y, signal, noise, ratio]
        properties:
          y: { type: number }
          signal: { type: number }
          noise: { type: number }
          ratio: { type: number }
    Watchlist:
      type: object
      required: [items]
      properties:
        items:
          type: array
          items:
            type: object
            required: [questionId, bits, share]
            properties:
              questionId: { type: string }
              bits: { type: number, description: Mutual information with the latent. }
              share: { type: number, description: The part of the uncertainty that it would remove. }
    FuturesRequest:
      type: object
      properties:
        count: { type: integer, minimum: 1, maximum: 200, description: Default 10. }
        seed: { type: integer, minimum: 0, description: Default 0. }
        outlook:
          enum: [low, middle, high]
          description: The latent's lowest fifth, middle three fifths or highest fifth.
        factor: { $ref: "#/components/schemas/FactorName" }
        given: { $ref: "#/components/schemas/Condition" }
    Futures:
      type: object
      required: [items]
      properties:
        items:
          type: array
          items:
            type: object
            required: [outcomes]
            properties:
              y: { type: number, description: Where the latent ended up. }
              latents: { type: array, items: { type: number }, description: Where each factor did. }
              scenario: { type: integer }
              outcomes:
                type: array
                description: One per indicator. A number is the middle of its bin, or half a bin into a tail.
                items: { $ref: "#/components/schemas/Outcome" }
    WhatIfRequest:
      type: object
      required: [outcomes]
      properties:
        outcomes:
          type: array
          items:
            type: object
            additionalProperties: false
            required: [outcome]
            properties:
              index: { $ref: "#/components/schemas/Index" }
              questionId: { type: string }
              outcome: { $ref: "#/components/schemas/Outcome" }
        detail: { $ref: "#/components/schemas/Detail" }
    ConditionalRequest:
      type: object
      required: [given]
      properties: { given: { $ref: "#/components/schemas/Condition" } }
    Conditional:
      type: object
      required: [probability, latents, given, otherwise]
      properties:
        latents:
          type: array
          description: Each latent given the condition. Empty in a scenario market.
          items:
            type: object
            required: [mean, sd]
            properties: { mean: { type: number }, sd: { type: number } }
        probability: { type: number }
        given:
          type: array
          description: One per indicator. Empty if the market holds that side impossible.
          items: { $ref: "#/components/schemas/Estimate" }
        otherwise: { type: array, items: { $ref: "#/components/schemas/Estimate" } }
    TotalRequest:
      type: object
      properties:
        weights:
          type: array
          description: One per indicator. By default the market's own, or else 1 per yes/no question.
          items: { type: integer }
        threshold: { type: integer, description: By default the market's own. }
        given: { $ref: "#/components/schemas/Condition" }
    Total:
      type: object
      required: [lowest, probabilities, mean]
      properties:
        lowest: { type: integer }
        probabilities:
          type: array
          description: Of the totals `lowest`, `lowest + 1` and so on.
          items: { type: number }
        mean: { type: number }
        threshold: { type: integer }
        atLeast: { type: number, description: The chance of reaching the threshold. }
