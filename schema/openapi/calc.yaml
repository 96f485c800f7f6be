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
                  required: [move]
                  properties:
                    liquidity: { $ref: "#/components/schemas/OwnLiquidity" }
                    move: { $ref: "#/components/schemas/Move" }
                    budget: { $ref: "#/components/schemas/Credits" }
                    maxStake: { $ref: "#/components/schemas/Credits" }
                    minShares: { type: number }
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
                  - $ref: "#/components/schemas/PricedBet"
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
              properties:
                state:
                  type: string
                  description: >-
                    The market once every question is final, which then gives the outcomes. It is needed
                    for `NA`, and where more than one question is settled at a price.
                record: { type: string, description: Of one bet. }
                records: { $ref: "#/components/schemas/Records" }
                outcomes:
                  type: [array, object]
                  description: One per indicator, in order or by `questionId`. Those added later are ignored. With `state` they may be left out.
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
                    liquidity: { $ref: "#/components/schemas/OwnLiquidity" }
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
                          outcome:
                            $ref: "#/components/schemas/Outcome"
                            description: "`NA` is settled at the question's present price."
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
                        description: What the opening, added liquidity and added questions add to the market maker's worst case.
  /v1/calc/sell:
    post:
      operationId: calcSale
      tags: [Calc]
      summary: Sell or net a position
      description: Any sale, even of `fraction` 0, also pays out complete sets and the shares of final questions.
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/OwnPosition"
                - $ref: "#/components/schemas/SaleRequest"
      responses:
        "200":
          description: The cash to pay out. Add the record to the position's others.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Kept"
                  - $ref: "#/components/schemas/Sale"
                  - type: object
                    properties:
                      paidOut:
                        type: number
                        description: The part of `shareCash` that is for complete sets and the shares of final questions.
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
                    required: [paidIn, due, holdings, moves]
                    properties:
                      paidIn: { $ref: "#/components/schemas/Credits" }
                      due:
                        type: number
                        description: What the next sale pays for complete sets and the shares of final questions. The other figures include it.
                      holdings: { type: array, items: { $ref: "#/components/schemas/Holding" } }
                      moves:
                        type: array
                        items:
                          allOf:
                            - $ref: "#/components/schemas/UnsoldMove"
                            - type: object
                              required: [record]
                              properties: { record: { type: integer, description: Its place in `records`. } }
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
    OwnLiquidity:
      type: number
      description: >-
        A `state` keeps the liquidity that it was last given, which is then the default. A lower one is
        refused. A higher one adds liquidity, and the answer has the `deposit` for that.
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
      required: [state, records]
      properties:
        state: { type: string }
        liquidity: { $ref: "#/components/schemas/OwnLiquidity" }
        records: { $ref: "#/components/schemas/Records" }
    Kept:
      allOf:
        - $ref: "#/components/schemas/View"
        - type: object
          required: [record, state]
          properties:
            record: { type: string, description: Opaque. Keep it with the account's position. }
            state: { type: string, description: Opaque. Keep it with the market. }
            deposit:
              type: number
              description: If the state had less `liquidity` or none, what that adds to the market maker's worst case.
