paths:
  /v1/markets:
    get:
      operationId: listMarkets
      tags: [Markets]
      summary: List or search markets
      description: An unlisted market is left out, but for its tournament's list and its creator's own.
      security: []
      parameters:
        - { name: search, in: query, schema: { type: string } }
        - { name: status, in: query, schema: { $ref: "#/components/schemas/MarketStatus" } }
        - { name: creatorId, in: query, schema: { type: string } }
        - { name: topic, in: query, schema: { $ref: "#/components/schemas/Topic" } }
        - name: following
          in: query
          description: Only the markets that you follow, and those of topics that you follow.
          schema: { type: boolean }
        - { name: unlisted, in: query, description: Only the unlisted ones. For admins., schema: { type: boolean } }
        - name: highlights
          in: query
          description: Adds `mainQuestions` and `latentBefore` to each market.
          schema: { type: boolean }
        - name: sort
          in: query
          description: Later pages keep the order that held when the first was read, whoever bets meanwhile.
          schema: { enum: [newest, active, volume], default: newest }
        - $ref: "#/components/parameters/tournamentId"
        - $ref: "#/components/parameters/externalId"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: { type: array, items: { $ref: "#/components/schemas/MarketSummary" } }
                  nextCursor: { $ref: "#/components/schemas/Cursor" }
    post:
      operationId: createMarket
      tags: [Markets]
      summary: Open a market
      requestBody: { $ref: "#/components/requestBodies/NewMarket" }
      responses: { "200": { $ref: "#/components/responses/Market" } }
  /v1/market-previews:
    post:
      operationId: previewMarket
      tags: [Markets]
      summary: See what opening a market would give and cost
      description: Titles may be left out.
      security: []
      requestBody: { $ref: "#/components/requestBodies/NewMarket" }
      responses:
        "200":
          description: The preview, in full detail.
          content: { application/json: { schema: { $ref: "#/components/schemas/MarketPreview" } } }
  /v1/market-files:
    post:
      operationId: readMarketFile
      tags: [Markets]
      summary: Read a CSV file, an .xlsx workbook or pasted lines, as `lavex market create` does
      description: It stores nothing.
      security: []
      requestBody:
        required: true
        content:
          text/csv: { schema: { type: string } }
          application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
            { schema: { type: string, format: binary } }
      responses:
        "200":
          description: As much of a new market as the file holds.
          content: { application/json: { schema: { $ref: "#/components/schemas/MarketFile" } } }
  /v1/markets/{id}:
    parameters: [{ $ref: "#/components/parameters/id" }]
    get:
      operationId: getMarket
      tags: [Markets]
      summary: A market, in full detail
      security: []
      responses: { "200": { $ref: "#/components/responses/Market" } }
    patch:
      operationId: editMarket
      tags: [Markets]
      summary: Edit a market's wording (its creator)
      description: What is absent stays as it is.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/MarketWording"
                - type: object
                  properties:
                    latent:
                      allOf:
                        - $ref: "#/components/schemas/LatentWording"
                        - type: object
                          properties:
                            factors:
                              { type: array, items: { $ref: "#/components/schemas/LatentWording" } }
      responses: { "200": { $ref: "#/components/responses/Market" } }
  /v1/markets/{id}/indicators:
    post:
      operationId: addIndicator
      tags: [Markets]
      summary: Add a question (the market's creator)
      parameters: [{ $ref: "#/components/parameters/id" }]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/NewIndicator"
                - $ref: "#/components/schemas/DepositGuards"
                - type: object
                  properties:
                    proposalId: { type: string, description: "The proposal that this accepts. Alone, as proposed." }
      responses: { "200": { $ref: "#/components/responses/MarketOrDeposit" } }
  /v1/markets/{id}/liquidity:
    post:
      operationId: addLiquidity
      tags: [Markets]
      summary: Raise the liquidity by this much
      description: >-
        Anyone who sees the market may, but in a tournament only its organiser. You bear your share
        of later trades, never more than you put in, and get the rest back at settlement.
      parameters: [{ $ref: "#/components/parameters/id" }]
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/NewLiquidity" }
      responses: { "200": { $ref: "#/components/responses/MarketOrDeposit" } }
  /v1/markets/{id}/funding-request:
    post:
      operationId: requestFunding
      tags: [Markets]
      summary: Ask the admins for liquidity from the house (the market's creator)
      description: Asking again changes nothing until the house has added liquidity.
      parameters: [{ $ref: "#/components/parameters/id" }]
      responses: { "200": { $ref: "#/components/responses/Market" } }
  /v1/markets/{id}/close:
    post:
      operationId: closeMarket
      tags: [Markets]
      summary: Close every open question of the market that you may close
      parameters: [{ $ref: "#/components/parameters/id" }]
      responses: { "200": { $ref: "#/components/responses/Market" } }

components:
  requestBodies:
    NewMarket:
      required: true
      content: { application/json: { schema: { $ref: "#/components/schemas/NewMarket" } } }
  responses:
    Market:
      description: The market.
      content: { application/json: { schema: { $ref: "#/components/schemas/Market" } } }
    MarketOrDeposit:
      description: The market. A dry run leaves it as it is, and sets `depositDue`.
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Market"
              - $ref: "#/components/schemas/DepositQuote"
  schemas:
    MarketFile:
      type: object
      required: [market, ignoredColumns, notes]
      properties:
        market: { $ref: "#/components/schemas/NewMarket" }
        ignoredColumns:
          type: array
          description: The headings that mean nothing to Lavex, such as misspelled ones.
          items: { type: string }
        notes:
          type: array
          description: What else was left out or assumed, such as a workbook's other sheets.
          items: { type: string }
    MarketStatus:
      enum: [open, closed, settled]
      description: "`open` while any question is, `settled` once everyone is paid."
    Region:
      type: object
      description: A named stretch of the latent, such as "war". An absent end is open.
      required: [name]
      properties:
        name: { type: string }
        from: { type: number }
        to: { type: number }
        factor: { type: integer, description: "In a factor market, its latent's index. Default 0." }
    MarketWording:
      type: object
      properties:
        title: { type: string }
        description: { type: string }
        topics: { type: array, maxItems: 5, items: { $ref: "#/components/schemas/Topic" } }
        regions: { type: array, items: { $ref: "#/components/schemas/Region" } }
        total:
          type: object
          description: What the indicators' weights add up to, and the mark to reach.
          properties:
            name: { type: string }
            threshold: { type: [integer, "null"], description: "In an edit, `null` clears it." }
    LatentWording:
      type: object
      properties:
        name: { type: string }
        lowLabel: { type: string, description: What its low end means. }
        highLabel: { type: string }
        unit: { type: string, description: "Of its axis, such as `year`." }
    Funding:
      type: object
      description: Give one of the two.
      properties:
        liquidity: { type: number }
        subsidy: { type: number, description: The deposit to spend on liquidity. }
    DepositGuards:
      type: object
      properties:
        maxDeposit: { $ref: "#/components/schemas/Credits" }
        dryRun: { type: boolean }
    DepositQuote:
      type: object
      properties:
        depositDue: { $ref: "#/components/schemas/Credits" }
        priceImpactAfter:
          $ref: "#/components/schemas/PriceImpact"
          description: If it would change the liquidity.
    NewLiquidity:
      allOf:
        - $ref: "#/components/schemas/Funding"
        - $ref: "#/components/schemas/DepositGuards"
        - type: object
          properties:
            fromHouse:
              type: boolean
              description: Admins only. The house pays, and adds a liquidity of 100 if no amount is given.
    PriceImpact:
      type: object
      description: A bet of `amount` credits on YES moves a price of `from` to `to`.
      required: [amount, from, to, tooFar]
      properties:
        amount: { type: number }
        from: { type: number }
        to: { type: number }
        tooFar: { type: boolean, description: Whether `to` is above 0.75. }
        suggestedLiquidity: { type: number, description: "In a preview, if it is too far." }
        suggestedDeposit: { type: number, description: What that liquidity takes. }
        advice: { type: string, description: The same in words. }
    NewIndicator:
      description: A new question by its `title`, or an existing one by its `questionId`.
      allOf:
        - $ref: "#/components/schemas/NewQuestion"
        - $ref: "#/components/schemas/Forecast"
        - type: object
          properties:
            questionId: { type: string }
            weight: { type: integer, description: What a YES adds to the market's total. }
    NewMarket:
      allOf:
        - $ref: "#/components/schemas/MarketWording"
        - $ref: "#/components/schemas/Funding"
        - type: object
          required: [indicators]
          properties:
            indicators: { type: array, items: { $ref: "#/components/schemas/NewIndicator" } }
            latent:
              allOf:
                - $ref: "#/components/schemas/LatentWording"
                - $ref: "#/components/schemas/LatentTerms"
            externalId: { type: string, description: Your own id for it. }
            tournamentId: { type: string, description: "A tournament that you organise, which then pays the deposit." }
    MarketPreview:
      allOf:
        - $ref: "#/components/schemas/View"
        - type: object
          required: [liquidity, deposit, expectedCost, priceImpact, signalToNoise, hundredCredits]
          properties:
            liquidity: { type: number }
            deposit: { $ref: "#/components/schemas/Credits" }
            expectedCost: { type: number, description: What the creator can expect to lose. }
            priceImpact: { $ref: "#/components/schemas/PriceImpact" }
            signalToNoise: { $ref: "#/components/schemas/SignalToNoise" }
            hundredCredits:
              type: object
              description: How far a stake of 100 credits would move it. Moves that it does not allow are absent.
              properties:
                mean: { type: number, description: The latent's mean after a drag upwards. }
                means: { type: array, items: { type: number }, description: The same for each factor. }
                weights:
                  type: array
                  description: Each scenario's weight after a bet on it.
                  items: { type: number }
                price:
                  type: object
                  description: The question nearest to even odds, before and after a YES bet.
                  required: [index, from, to]
                  properties:
                    { index: { type: integer }, from: { type: number }, to: { type: number } }
    MarketSummary:
      type: object
      required:
        [id, title, description, topics, creator, createdAt, status, version, liquidity, deposit, volume,
         betCount, questionCount, latent, regions, priceImpact, funderCount]
      properties:
        id: { type: string }
        title: { type: string }
        description: { type: string }
        topics: { type: array, items: { $ref: "#/components/schemas/Topic" } }
        creator: { $ref: "#/components/schemas/Person" }
        createdAt: { $ref: "#/components/schemas/Time" }
        status: { $ref: "#/components/schemas/MarketStatus" }
        version: { type: integer, description: Goes up with every change. }
        edition: { type: string, description: Changes when anything but prices does. }
        externalId: { type: string }
        traderCount: { type: integer }
        commentCount: { type: integer }
        cancelled: { type: boolean }
        unlisted: { type: boolean, description: An admin has taken it out of the list. }
        tournament: { $ref: "#/components/schemas/TournamentTerms" }
        pot: { type: number, description: "Deposits and stakes, less payouts." }
        liquidity: { type: number }
        deposit: { type: number, description: All that its funders have deposited. }
        priceImpact: { $ref: "#/components/schemas/PriceImpact" }
        funderCount: { type: integer, description: Its creator and all who have added liquidity. }
        houseFunded: { type: boolean, description: Whether the house is one of them. }
        fundingRequested: { type: boolean, description: Whether its creator awaits the house's liquidity. }
        volume: { type: number, description: All the stakes paid. }
        betCount: { type: integer }
        questionCount: { type: integer }
        regions: { type: array, items: { $ref: "#/components/schemas/Region" } }
        total: { type: object, properties: { name: { type: string }, threshold: { type: integer } } }
        latent:
          allOf:
            - $ref: "#/components/schemas/LatentWording"
            - $ref: "#/components/schemas/LatentView"
            - type: object
              required: [kind]
              properties:
                kind: { enum: [continuous, classes, factors] }
                link: { enum: [probit, logit] }
                openingMean: { type: number }
                openingSd: { type: number }
        latentBefore:
          $ref: "#/components/schemas/LatentView"
          description: >-
            With `highlights`: the latent a day ago, to the hour, or at the opening if that is later.
            Absent if the market has not changed since.
        mainQuestions:
          type: array
          description: >-
            With `highlights`: up to three. Open ones come first, then those of most `weight`, then
            the earliest.
          items: { $ref: "#/components/schemas/MainQuestion" }
    MainQuestion:
      description: It has an `outcome` or else a forecast.
      allOf:
        - $ref: "#/components/schemas/Estimate"
        - type: object
          required: [questionId, title, answers]
          properties:
            questionId: { type: string }
            title: { type: string }
            answers: { $ref: "#/components/schemas/Answers" }
            outcome: { $ref: "#/components/schemas/Outcome" }
            before: { $ref: "#/components/schemas/Estimate", description: Its forecast at the time of `latentBefore`. }
    Indicator:
      allOf:
        - $ref: "#/components/schemas/QuestionFacts"
        - $ref: "#/components/schemas/IndicatorView"
        - type: object
          required: [questionId]
          properties: { questionId: { type: string }, weight: { type: integer } }
    Market:
      allOf:
        - $ref: "#/components/schemas/MarketSummary"
        - type: object
          required: [indicators]
          properties:
            indicators:
              type: array
              description: In order of addition.
              items: { $ref: "#/components/schemas/Indicator" }
