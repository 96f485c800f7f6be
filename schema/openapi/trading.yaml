paths:
  /v1/markets/{id}/bets:
    parameters: [{ $ref: "#/components/parameters/id" }]
    get:
      operationId: listMarketBets
      tags: [Trading]
      summary: A market's bets and sales, newest first
      security: []
      parameters:
        - { name: accountId, in: query, schema: { type: string } }
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses: { "200": { $ref: "#/components/responses/Bets" } }
    post:
      operationId: placeBet
      tags: [Trading]
      summary: Bet, or get a quote
      description: A dry run needs no account.
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/BetRequest" } } }
      responses:
        "200":
          description: The stake, and the state reached.
          content: { application/json: { schema: { $ref: "#/components/schemas/BetAnswer" } } }
  /v1/markets/{id}/sell:
    post:
      operationId: sell
      tags: [Trading]
      summary: Sell some or all of your position
      parameters: [{ $ref: "#/components/parameters/id" }]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                fraction: { type: number, minimum: 0, maximum: 1, description: Default 1. 0 only nets. }
                minCash:
                  type: number
                  description: >-
                    Default 0. Below 0 it allows paying in more. In a busy market a sale may return
                    less than its dry run, but never less than this, and the rest is paid later.
                expectedVersion: { type: integer }
                dryRun: { type: boolean }
      responses:
        "200":
          description: The sale.
          content: { application/json: { schema: { $ref: "#/components/schemas/SaleAnswer" } } }
  /v1/markets/{id}/position:
    get:
      operationId: getPosition
      tags: [Trading]
      summary: Your position in a market, with its prospects
      parameters: [{ $ref: "#/components/parameters/id" }]
      responses:
        "200":
          description: "`betCount` is 0 if you have none."
          content: { application/json: { schema: { $ref: "#/components/schemas/Position" } } }
  /v1/markets/{id}/position/records:
    get:
      operationId: getPositionRecords
      tags: [Trading]
      summary: The market and your position, as the stateless routes take them
      description: For a bot that prices bets by itself, with those routes or the C++ library.
      parameters: [{ $ref: "#/components/parameters/id" }]
      responses:
        "200":
          description: All of one version of the market.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/OwnPosition"
                  - type: object
                    required: [version, balance, complete]
                    properties:
                      version: { type: integer }
                      balance: { type: number, description: What you can stake in this market. }
                      complete:
                        type: boolean
                        description: False if the oldest trades are left out, past 2,047 or 16 MiB.
  /v1/markets/{id}/positions:
    get:
      operationId: listMarketPositions
      tags: [Trading]
      summary: A market's positions
      security: []
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses: { "200": { $ref: "#/components/responses/Positions" } }
  /v1/me/positions:
    get:
      operationId: listMyPositions
      tags: [Trading]
      summary: Your positions, with their prospects
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses: { "200": { $ref: "#/components/responses/Positions" } }
  /v1/me/bets:
    get:
      operationId: listMyBets
      tags: [Trading]
      summary: Your bets and sales, newest first
      parameters:
        - $ref: "#/components/parameters/tournamentId"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses: { "200": { $ref: "#/components/responses/Bets" } }

components:
  responses:
    Bets:
      description: A page.
      content:
        application/json:
          schema:
            type: object
            required: [items]
            properties:
              items: { type: array, items: { $ref: "#/components/schemas/Bet" } }
              nextCursor: { $ref: "#/components/schemas/Cursor" }
    Positions:
      description: A page.
      content:
        application/json:
          schema:
            type: object
            required: [items]
            properties:
              items: { type: array, items: { $ref: "#/components/schemas/Position" } }
              nextCursor: { $ref: "#/components/schemas/Cursor" }
  schemas:
    BetRequest:
      type: object
      additionalProperties: false
      required: [move]
      properties:
        move: { $ref: "#/components/schemas/Move" }
        budget: { type: number, description: Go only as far as this stake pays for. }
        maxStake: { type: number, description: Refuse if the stake is higher. }
        expectedVersion: { type: integer, description: Refuse if the market has changed since. }
        dryRun: { type: boolean }
        detail:
          $ref: "#/components/schemas/Detail"
          description: By default each indicator has only its `probability` or `range`.
        slip: { type: boolean, description: Add the bet slip's figures. }
    BetAnswer:
      allOf:
        - $ref: "#/components/schemas/View"
        - type: object
          required: [stake, version, reach]
          properties:
            stake: { type: number, description: A proven bound on the loss. It is paid at once. }
            worstLoss: { type: number, description: "That bound in a market for points, where `stake` is 0." }
            version: { type: integer, description: "After the bet. For a dry run, the one quoted." }
            reach: { type: number, description: The part of the move made. Below 1 where the budget ran out. }
            slip: { $ref: "#/components/schemas/Slip" }
    Slip:
      type: object
      required: [expectedLoss, likelyLoss, expectedProfit, lossChance]
      properties:
        expectedLoss: { type: number, description: The mean loss if the market was right. }
        likelyLoss: { type: number, description: The loss then passed only one time in twenty. }
        expectedProfit: { type: number, description: The mean profit if the trader is right. }
        lossChance: { type: number, description: The chance of a loss all the same. }
        profitByLatent: { $ref: "#/components/schemas/ProfitCurve" }
        profitByFactor: { type: array, items: { $ref: "#/components/schemas/ProfitCurve" } }
        profitByScenario: { type: array, items: { type: number } }
    ProfitCurve:
      type: array
      description: The expected profit by where the latent ends up.
      items:
        type: object
        required: [y, profit]
        properties: { y: { type: number }, profit: { type: number } }
    Sale:
      type: object
      required: [cash, sold]
      properties:
        cash: { $ref: "#/components/schemas/Credits" }
        sold: { type: number, description: The fraction that was sold. }
        shortfall: { enum: [closedQuestion, limit], description: Why less was sold than was asked. }
    SaleAnswer:
      allOf:
        - $ref: "#/components/schemas/View"
        - $ref: "#/components/schemas/Sale"
        - { type: object, required: [version], properties: { version: { type: integer } } }
    Bet:
      type: object
      required: [marketId, version, account, at, kind, amount]
      properties:
        marketId: { type: string }
        marketTitle: { type: string }
        version: { type: integer, description: The market's version after it. }
        account: { $ref: "#/components/schemas/Person" }
        at: { $ref: "#/components/schemas/Time" }
        kind: { enum: [latent, news, price, curve, conditional, state, weights, scenario, cloud, sale] }
        amount: { type: number, description: "A bet's stake, or a sale's cash." }
        questionId: { type: string, description: For a bet on one question. }
        questionTitle: { type: string, description: That question's title when the bet was made. }
        reworded: { type: boolean, description: Its title or criteria are no longer what they were then. }
        sold: { type: number }
        orderId: { type: string, description: The standing order that it filled. }
        before: { $ref: "#/components/schemas/BetSubject" }
        after: { $ref: "#/components/schemas/BetSubject" }
    BetSubject:
      description: The latent, and the estimate of the question bet on.
      allOf:
        - $ref: "#/components/schemas/LatentView"
        - $ref: "#/components/schemas/Estimate"
    Position:
      type: object
      required: [marketId, marketTitle, account, betCount, paidIn, settled]
      properties:
        marketId: { type: string }
        marketTitle: { type: string }
        account: { $ref: "#/components/schemas/Person" }
        betCount: { type: integer }
        tournament: { $ref: "#/components/schemas/TournamentTerms" }
        paidIn:
          type: number
          description: >-
            Stakes less cash taken out. In a market for points nothing is paid, and it is the bound on
            the loss that counts against the cap. Once settled, minus the profit.
        settled: { type: boolean }
        profit:
          type: number
          description: Once settled. For the market's creator it counts the deposit's loss too.
        staked: { type: number, description: All its stakes. }
        subsidy: { type: number, description: "The creator's deposits, less what came back." }
        prospects:
          $ref: "#/components/schemas/Prospects"
          description: For your own unsettled positions.
    Prospects:
      type: object
      description: The first three are what a position may yet pay out, if no more questions end N/A.
      required: [expectedValue, worstCase, bestCase, saleCash, lockedInProfit, sellable]
      properties:
        expectedValue: { type: number }
        worstCase: { type: number }
        bestCase: { type: number }
        saleCash: { type: number, description: What selling all would return now. }
        lockedInProfit: { type: number, description: The profit even in the worst case. }
        sellable: { type: boolean, description: Whether anything is left to sell. }
