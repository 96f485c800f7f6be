paths:
  /v1/accounts/{id}/profile:
    get:
      operationId: getProfile
      tags: [Scores]
      summary: An account's profit, calibration and skill
      security: []
      parameters: [{ $ref: "#/components/parameters/id" }]
      responses:
        "200":
          description: The profile.
          content: { application/json: { schema: { $ref: "#/components/schemas/Profile" } } }
  /v1/leaderboard:
    get:
      operationId: getLeaderboard
      tags: [Scores]
      summary: The best accounts by profit or by skill
      description: >-
        Profit counts running positions at what selling them would bring, and follows trading with a
        short delay. A resolution counts once it is final and its payouts are made.
      security: []
      parameters:
        - $ref: "#/components/parameters/tournamentId"
        - { name: by, in: query, schema: { enum: [profit, skill], default: profit } }
        - name: minResolved
          in: query
          description: The resolved questions that it takes to be ranked. By default 0 for profit, and 5 for skill, or 1 in a tournament.
          schema: { type: integer, minimum: 0, maximum: 1000000 }
        - name: accountId
          in: query
          description: Whose `placing` to give. By default your own.
          schema: { type: string }
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: The leaderboard.
          content: { application/json: { schema: { $ref: "#/components/schemas/Leaderboard" } } }
  /v1/markets/{id}/scores:
    get:
      operationId: getMarketScores
      tags: [Scores]
      summary: How well a settled market forecast what happened
      description: Refused with `notSettled` until every question is final.
      security: []
      parameters: [{ $ref: "#/components/parameters/id" }]
      responses:
        "200":
          description: The scores.
          content: { application/json: { schema: { $ref: "#/components/schemas/MarketScores" } } }

components:
  schemas:
    Interval:
      type: object
      description: A 95% interval. It is absent where there is too little to go on.
      required: [low, high]
      properties: { low: { type: number }, high: { type: number } }
    Counted:
      type: array
      description: What the figures count and leave out, in sentences for people.
      items: { type: string }
    ReliabilityBin:
      type: object
      description: The forecasts from `from` up to `to`, and how often they came true.
      required: [from, to, count, meanForecast, frequency, interval]
      properties:
        from: { type: number }
        to: { type: number }
        count: { type: integer }
        meanForecast: { type: number }
        frequency: { type: number }
        interval: { $ref: "#/components/schemas/Interval" }
    Skill:
      type: object
      description: >-
        The figures other than `skill`, `interval` and `resolved` are over the resolved yes/no questions
        whose prices the account moved, and are absent if there are none.
      required: [skill, resolved, questions]
      properties:
        skill:
          type: number
          description: How much the account's trades raised the markets' log score, per resolved question.
        interval: { $ref: "#/components/schemas/Interval" }
        resolved: { type: integer, description: The questions behind `skill`. }
        questions: { type: integer, description: The yes/no questions behind the other figures. }
        brier: { type: number, description: "0 is perfect, and always saying 50% gives 0.25." }
        logLoss: { type: number }
        skillBrier:
          type: number
          description: The Brier score of always predicting one's own outcome frequency, less `brier`.
        brierSkillScore: { type: number, description: Absent if every question came out the same. }
        edge: { type: number, description: By how much the account's trades lowered the market's Brier score per question. }
        calibrationError: { type: number }
        reliability:
          type: array
          description: In a profile.
          items: { $ref: "#/components/schemas/ReliabilityBin" }
    Profile:
      type: object
      required: [account, createdAt, betCount, marketCount, profit, counted]
      properties:
        account: { $ref: "#/components/schemas/Person" }
        createdAt: { $ref: "#/components/schemas/Time" }
        betCount: { type: integer }
        marketCount: { type: integer, description: The markets that it has traded in. }
        profit:
          type: object
          required: [total, settled, running, lockedIn, ranked]
          properties:
            total: { type: number, description: "`settled` plus `running`." }
            settled: { type: number, description: "The change in wealth from settled markets, subsidies included." }
            running: { type: number, description: "The profit in running markets if everything were sold, as last worked out." }
            lockedIn: { type: number, description: What running markets will yield at least. }
            ranked: { type: number, description: The part that the leaderboard counts. }
        skill: { $ref: "#/components/schemas/Skill" }
        counted: { $ref: "#/components/schemas/Counted" }
    Leaderboard:
      type: object
      required: [by, minResolved, counted, rankedCount, belowMinimumCount, uncounted, items]
      properties:
        by: { enum: [profit, skill] }
        minResolved: { type: integer }
        counted: { $ref: "#/components/schemas/Counted" }
        rankedCount: { type: integer }
        belowMinimumCount: { type: integer, description: Accounts with too few resolved questions. }
        placing:
          $ref: "#/components/schemas/Placing"
          description: That of `accountId`, on whatever page it is. Absent if that account is not ranked.
        uncounted:
          type: array
          description: >-
            The 50 largest wins that are left out because the winner had a hand in the market. In a
            tournament they are everyone's, and otherwise those of `accountId`.
          items: { $ref: "#/components/schemas/UncountedWin" }
        items: { type: array, items: { $ref: "#/components/schemas/Placing" } }
        nextCursor: { $ref: "#/components/schemas/Cursor" }
    UncountedWin:
      type: object
      required: [account, marketId, marketTitle, profit, reason]
      properties:
        account: { $ref: "#/components/schemas/Person" }
        marketId: { type: string }
        marketTitle: { type: string }
        profit: { type: number }
        reason:
          enum: [wrote, resolved, funded]
          description: The account wrote or resolved the question, or added liquidity to the market.
        questionId: { type: string }
        questionTitle: { type: string }
    Placing:
      type: object
      required: [rank, account, value, resolved, profit]
      properties:
        rank: { type: integer, description: Equal values share a rank. }
        account: { $ref: "#/components/schemas/Person" }
        value: { type: number, description: The profit or the skill. }
        interval: { $ref: "#/components/schemas/Interval" }
        resolved: { type: integer, description: The resolved questions that count toward its skill. }
        profit: { type: number }
        skill: { $ref: "#/components/schemas/Skill" }
    MarketScore:
      type: object
      description: Over the questions that were unresolved at that version, and got a real answer.
      required: [version, at, questions, logScore, independentLogScore, logBayesFactor]
      properties:
        version: { type: integer }
        at: { $ref: "#/components/schemas/Time" }
        questions: { type: integer }
        logScore: { type: number, description: The log probability of what happened. }
        independentLogScore: { type: number, description: The same with the prices taken as independent. }
        logBayesFactor: { type: number, description: "The difference, which is what the latent added." }
        brier: { type: number, description: The mean over the yes/no questions. }
    MarketScores:
      type: object
      required: [opening, closing, points]
      properties:
        opening: { $ref: "#/components/schemas/MarketScore" }
        closing:
          $ref: "#/components/schemas/MarketScore"
          description: The last version before any question closed.
        points:
          type: array
          description: Up to 100 versions, oldest first.
          items: { $ref: "#/components/schemas/MarketScore" }
