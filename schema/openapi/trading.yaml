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
      description: It sells your shares of open questions, and undoes as much of your other moves as needs no further cash.
      parameters: [{ $ref: "#/components/parameters/id" }]
      requestBody:
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/SaleRequest"
                - type: object
                  properties: { expectedVersion: { type: integer }, dryRun: { type: boolean } }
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
                    required: [version, liquidity, balance, complete]
                    properties:
                      version: { type: integer }
                      balance: { type: number, description: What you can stake in this market. }
                      complete:
                        type: boolean
                        description: False if the oldest moves are left out, past 2,047 or 16 MiB.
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
      description: >-
        The prospects are those last worked out, so they follow others' trades with a short delay, and
        `saleCash` is an estimate. They can be absent for a while after your own trade or payout. A
        market's `position` is always exact.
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
        minShares: { type: number, description: "For `buy` and `news`. Refuse if `shares` is lower." }
        expectedVersion: { type: integer, description: Refuse if the market has changed since. }
        dryRun: { type: boolean }
        detail:
          $ref: "#/components/schemas/Detail"
          description: By default each indicator has only its `probability` or `range`.
        slip: { type: boolean, description: Add the bet slip's figures. }
    BetAnswer:
      allOf:
        - $ref: "#/components/schemas/View"
        - $ref: "#/components/schemas/PricedBet"
        - type: object
          required: [version]
          properties:
            worstLoss: { type: number, description: "That bound in a market for points, where `stake` is 0." }
            version: { type: integer, description: "After the bet. For a dry run, the one quoted." }
            completeSets:
              type: number
              description: >-
                Credits paid back at once, because you now held a share of every answer. Absent if 0,
                and in a dry run.
    PricedBet:
      type: object
      required: [stake, reach]
      properties:
        stake: { type: number, description: What the bet costs and the most that it can lose. It is paid at once. }
        reach: { type: number, description: The part of the move made. Below 1 where the budget ran out. }
        shares: { type: number, description: "For `buy` and `news`, what it pays if it is right." }
        sharesByAnswer: { $ref: "#/components/schemas/ShareCounts" }
        answer:
          $ref: "#/components/schemas/Answer"
          description: What the shares are of, if that is one answer or range. A range is in whole bins.
        surcharge:
          type: number
          description: The part of the stake that is due to trading against a provisional answer. Absent if 0.
        shortfall: { enum: [limit], description: The market could not go as far as was asked. }
        slip: { $ref: "#/components/schemas/Slip" }
    ShareCounts:
      type: array
      description: "The shares of each answer: NO and YES; the lower tail, each bin and the upper tail; or each level."
      items: { type: number }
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
    SaleRequest:
      type: object
      properties:
        fraction: { type: number, minimum: 0, maximum: 1, description: Default 1. 0 only nets. }
        questionId: { type: string, description: Sell only this question's shares. }
        index: { $ref: "#/components/schemas/Index" }
        only: { enum: [moves], description: "Keep the shares, and sell only the other moves." }
        minCash: { type: number, description: Default 0. Below 0 it allows paying in more. }
    Sale:
      type: object
      required: [cash, sold, shareCash, left]
      properties:
        cash: { $ref: "#/components/schemas/Credits" }
        capFreed: { type: number, description: "What `cash` would be, in a market for points, where that is 0." }
        shareCash: { type: number, description: The part of `cash` that shares brought. }
        sold: { type: number, description: "The fraction of the moves that was sold, or of the shares if no move was." }
        shortfall:
          enum: [closedQuestion, limit, cash]
          description: Why less was sold than was asked. `cash` means that selling more moves would need more credits.
        left:
          type: object
          description: What is still held afterwards.
          required: [holdings, moves]
          properties:
            holdings: { type: array, items: { type: string }, description: The ids of the questions with shares. }
            moves: { type: number, description: The fraction of the unsold moves. 0 if there are none. }
    SaleAnswer:
      allOf:
        - $ref: "#/components/schemas/View"
        - $ref: "#/components/schemas/Sale"
        - { type: object, required: [version], properties: { version: { type: integer } } }
    TradeKind:
      enum: [buy, latent, news, price, curve, conditional, state, weights, scenario, cloud, sale]
    TradedShares:
      type: array
      description: What it bought, or as negative numbers what it sold. Absent if it traded no shares, and in the stream if it has over 1,000 numbers.
      items:
        type: object
        required: [questionId, shares]
        properties:
          questionId: { type: string }
          shares: { $ref: "#/components/schemas/ShareCounts" }
    TradeFacts:
      type: object
      description: What a trade was.
      properties:
        kind: { $ref: "#/components/schemas/TradeKind" }
        questionId: { type: string, description: "For a bet on one question, or a sale of its shares alone." }
        shares: { $ref: "#/components/schemas/TradedShares" }
        answer:
          $ref: "#/components/schemas/Answer"
          description: What its shares are of, if that is one answer or range.
        completeSets: { type: number, description: The credits that a purchase paid back at once. }
        sold: { type: number, description: "For a sale, the fraction sold." }
        soldMoves: { type: boolean, description: "Set in a sale that undid moves, with or without shares." }
        orderId: { type: string, description: The standing order that it filled. }
        counterOrderId:
          type: string
          description: The order that it was matched with. The market maker took no part, so no price moved.
    Trade:
      allOf:
        - $ref: "#/components/schemas/TradeFacts"
        - type: object
          required: [kind, account, amount]
          properties:
            account: { $ref: "#/components/schemas/Person" }
            amount: { type: number, description: "A bet's stake, or a sale's cash." }
            questionTitle: { type: string, description: The question's title when the trade was made. }
            reworded: { type: boolean, description: Its title or criteria are no longer what they were then. }
    Bet:
      allOf:
        - $ref: "#/components/schemas/Trade"
        - type: object
          required: [marketId, version, at]
          properties:
            marketId: { type: string }
            marketTitle: { type: string }
            version: { type: integer, description: The market's version after it. }
            at: { $ref: "#/components/schemas/Time" }
            before: { $ref: "#/components/schemas/BetSubject" }
            after: { $ref: "#/components/schemas/BetSubject" }
            byLoadings:
              type: boolean
              description: Set where it moved the latent by changing loadings, which needs no price to move.
    BetSubject:
      description: The latent, and the estimate and loading of the question bet on.
      allOf:
        - $ref: "#/components/schemas/LatentView"
        - $ref: "#/components/schemas/Estimate"
        - type: object
          properties:
            loading: { $ref: "#/components/schemas/Loading" }
            loadings: { $ref: "#/components/schemas/Loadings" }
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
            All that was paid for shares and moves, less cash taken out. In a market for points nothing is paid, and it is the bound on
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
        holdings:
          type: array
          description: For your own positions. Your shares, question by question, until they are paid.
          items:
            allOf:
              - $ref: "#/components/schemas/Holding"
              - type: object
                required: [questionTitle, answers]
                properties:
                  questionTitle: { type: string }
                  answers: { $ref: "#/components/schemas/Answers" }
        moveCount:
          type: integer
          description: In the list of your positions, with `prospects`. How many of your drags and other parameter moves are not sold in full.
        moves:
          type: array
          description: For your position in one market. Your newest other bets that are not sold in full, oldest first.
          items:
            allOf:
              - $ref: "#/components/schemas/UnsoldMove"
              - type: object
                required: [version, at, kind]
                properties:
                  version: { type: integer }
                  at: { $ref: "#/components/schemas/Time" }
                  kind: { $ref: "#/components/schemas/TradeKind" }
                  questionId: { type: string }
                  questionTitle: { type: string }
                  reworded: { type: boolean }
    Holding:
      type: object
      required: [questionId, shares, cost, value, profit, sellable]
      properties:
        questionId: { type: string }
        shares: { $ref: "#/components/schemas/ShareCounts" }
        answer:
          $ref: "#/components/schemas/Answer"
          description: What they are of, if that is one answer or range.
        cost: { type: number, description: What was paid for those that are still held. }
        value:
          type: number
          description: What selling them would return. Once the question is closed, what they can be expected to pay.
        profit: { type: number, description: "`value` less `cost`." }
        sellable: { type: boolean, description: Whether the question is open. }
    UnsoldMove:
      type: object
      required: [share, cost, value, profit]
      properties:
        share: { type: number, description: The fraction of it that is still held. }
        cost: { type: number, description: That fraction of its stake. }
        value: { type: number, description: What that can be expected to pay at the market's prices. }
        profit: { type: number, description: "`value` less `cost`." }
    Prospects:
      type: object
      description: The first three are what a position may yet pay out, shares included.
      required: [expectedValue, worstCase, bestCase, saleCash, lockedInProfit, sellable]
      properties:
        expectedValue: { type: number }
        worstCase: { type: number }
        bestCase: { type: number }
        saleCash: { type: number, description: What selling all would return now. }
        lockedInProfit: { type: number, description: The profit even in the worst case. }
        sellable: { type: boolean, description: Whether anything is left to sell. }
