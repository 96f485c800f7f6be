paths:
  /v1/calc/quote:
    post:
      operationId: calcQuote
      tags: [Calc]
      summary: Price a bet on a market that you keep yourself
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/OwnMarket"
                - type: object
                  required: [liquidity, move]
                  properties:
                    liquidity: { type: number }
                    move: { $ref: "#/components/schemas/Move" }
                    budget: { $ref: "#/components/schemas/Credits" }
                    maxStake: { $ref: "#/components/schemas/Credits" }
                    detail: { $ref: "#/components/schemas/Detail" }
                    slip: { type: boolean }
      responses:
        "200":
          description: The stake to charge, the new prices, and the two values to keep.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Kept"
                  - type: object
                    required: [stake, reach]
                    properties:
                      stake: { $ref: "#/components/schemas/Credits" }
                      reach: { type: number }
                      slip: { $ref: "#/components/schemas/Slip" }
  /v1/calc/payout:
    post:
      operationId: calcPayout
      tags: [Calc]
      summary: What a bet, or a whole position, pays
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [outcomes]
              properties:
                record: { type: string, description: Of one bet. }
                records: { $ref: "#/components/schemas/Records" }
                outcomes:
                  type: [array, object]
                  description: One per indicator, in order or by `questionId`. Those added later are ignored.
                  items: { $ref: "#/components/schemas/Outcome" }
                  additionalProperties: { $ref: "#/components/schemas/Outcome" }
      responses:
        "200":
          description: The profit is `payout` less `paidIn`.
          content:
            application/json:
              schema:
                type: object
                required: [payout, paidIn]
                properties:
                  payout: { $ref: "#/components/schemas/Credits" }
                  paidIn: { $ref: "#/components/schemas/Credits" }
  /v1/calc/state:
    post:
      operationId: calcState
      tags: [Calc]
      summary: Open or view your market, add questions, or close and resolve them
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/OwnMarket"
                - type: object
                  properties:
                    liquidity: { type: number, description: Give it to learn the deposit. }
                    detail: { $ref: "#/components/schemas/Detail" }
                    add:
                      type: array
                      maxItems: 50
                      items: { $ref: "#/components/schemas/OwnIndicator" }
                    changes:
                      type: array
                      items:
                        type: object
                        required: [status]
                        properties:
                          questionId: { type: string }
                          index: { $ref: "#/components/schemas/Index" }
                          status: { enum: [closed, provisional, final] }
                          outcome: { $ref: "#/components/schemas/Outcome" }
      responses:
        "200":
          description: The market afterwards.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/View"
                  - type: object
                    required: [state]
                    properties:
                      state: { type: string }
                      deposit:
                        type: number
                        description: The market maker's worst case for the opening and the additions.
  /v1/calc/sell:
    post:
      operationId: calcSale
      tags: [Calc]
      summary: Sell or net a position
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/OwnPosition"
                - type: object
                  properties:
                    fraction: { type: number, minimum: 0, maximum: 1, description: Default 1. 0 only nets. }
                    minCash: { type: number }
      responses:
        "200":
          description: The cash to pay out. Add the record to the position's others.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Kept"
                  - $ref: "#/components/schemas/Sale"
  /v1/calc/position:
    post:
      operationId: calcPosition
      tags: [Calc]
      summary: A position's prospects
      security: []
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/OwnPosition" } } }
      responses:
        "200":
          description: What it has paid in, and what it may yet pay out.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Prospects"
                  - type: object
                    required: [paidIn]
                    properties: { paidIn: { $ref: "#/components/schemas/Credits" } }
  /v1/calc/signal-to-noise:
    post:
      operationId: calcSignalToNoise
      tags: [Calc]
      summary: "`/v1/markets/{id}/signal-to-noise` for your own market"
      security: []
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/OwnMarket" } } }
      responses:
        "200":
          description: The same answer.
          content: { application/json: { schema: { $ref: "#/components/schemas/SignalToNoise" } } }
  /v1/calc/watchlist:
    post:
      operationId: calcWatchlist
      tags: [Calc]
      summary: "`/v1/markets/{id}/watchlist` for your own market"
      security: []
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/OwnMarket" } } }
      responses:
        "200":
          description: The same answer.
          content: { application/json: { schema: { $ref: "#/components/schemas/Watchlist" } } }
  /v1/calc/futures:
    post:
      operationId: calcFutures
      tags: [Calc]
      summary: "`/v1/markets/{id}/futures` for your own market"
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/OwnMarket"
                - $ref: "#/components/schemas/FuturesRequest"
      responses:
        "200":
          description: The same answer.
          content: { application/json: { schema: { $ref: "#/components/schemas/Futures" } } }
  /v1/calc/what-if:
    post:
      operationId: calcWhatIf
      tags: [Calc]
      summary: "`/v1/markets/{id}/what-if` for your own market"
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/OwnMarket"
                - $ref: "#/components/schemas/WhatIfRequest"
      responses:
        "200":
          description: The same answer.
          content: { application/json: { schema: { $ref: "#/components/schemas/View" } } }
  /v1/calc/conditional:
    post:
      operationId: calcConditional
      tags: [Calc]
      summary: "`/v1/markets/{id}/conditional` for your own market"
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/OwnMarket"
                - $ref: "#/components/schemas/ConditionalRequest"
      responses:
        "200":
          description: The same answer.
          content: { application/json: { schema: { $ref: "#/components/schemas/Conditional" } } }
  /v1/calc/total:
    post:
      operationId: calcTotal
      tags: [Calc]
      summary: "`/v1/markets/{id}/total` for your own market"
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/OwnMarket"
                - $ref: "#/components/schemas/TotalRequest"
      responses:
        "200":
          description: The same answer.
          content: { application/json: { schema: { $ref: "#/components/schemas/Total" } } }

components:
  schemas:
    OwnIndicator:
      allOf:
        - $ref: "#/components/schemas/Forecast"
        - type: object
          properties:
            questionId: { type: string, description: Your own id. By default its index. }
            title: { type: string, description: Ignored. }
            answers: { $ref: "#/components/schemas/Answers" }
    OwnMarket:
      type: object
      description: Give `state`, or else `indicators`, all of them open.
      properties:
        state: { type: string, description: From the last answer about this market. }
        indicators: { type: array, items: { $ref: "#/components/schemas/OwnIndicator" } }
        latent: { $ref: "#/components/schemas/LatentTerms" }
    Records:
      type: array
      description: All of one account's records in one market, oldest first.
      maxItems: 2048
      items: { type: string }
    OwnPosition:
      type: object
      required: [state, liquidity, records]
      properties:
        state: { type: string }
        liquidity: { type: number, description: The market's liquidity now. }
        records: { $ref: "#/components/schemas/Records" }
    Kept:
      allOf:
        - $ref: "#/components/schemas/View"
        - type: object
          required: [record, state]
          properties:
            record: { type: string, description: Opaque. Keep it with the account's position. }
            state: { type: string, description: Opaque. Keep it with the market. }
