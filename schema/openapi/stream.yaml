paths:
  /v1/stream:
    get:
      operationId: openStream
      tags: [Stream]
      summary: A WebSocket that pushes each change
      description: >-
        Clients send `StreamRequest` messages and receive `StreamMessage` ones, as JSON text. Until
        its first `subscribe`, a client gets the events of every market.
      security: []
      responses: { "101": { description: The connection is now a WebSocket. } }

components:
  schemas:
    StreamRequest:
      type: object
      additionalProperties: false
      required: [type, channel]
      properties:
        type: { enum: [subscribe, unsubscribe] }
        channel:
          enum: [state, events, account, users]
          description: >-
            `state`: a market's prices, at once and then at most four times a second. `events`: each
            change of one market, or of all. `account`: each change of your balance outside tournaments.
            `users`: the same for all the accounts that your service key has opened.
        marketId: { type: string }
        detail: { $ref: "#/components/schemas/Detail" }
        after:
          type: integer
          description: For all but `state`, the last `sequence` seen. What came since is sent first.
    StreamMessage:
      oneOf:
        - $ref: "#/components/schemas/SubscribedMessage"
        - $ref: "#/components/schemas/StateMessage"
        - $ref: "#/components/schemas/EventMessage"
        - $ref: "#/components/schemas/AccountMessage"
        - $ref: "#/components/schemas/RewoundMessage"
        - $ref: "#/components/schemas/ErrorMessage"
    RewoundMessage:
      type: object
      description: >-
        The database has lost its newest writes, and the connection now closes. Their sequence
        numbers, versions and ids will be used again, so forget what you hold and read it anew.
      required: [type, sequence]
      properties:
        type: { const: rewound }
        sequence: { type: integer, description: The last event that the database has now. }
    SubscribedMessage:
      type: object
      description: "`reload` also subscribes, but what was missed is too old to be sent."
      required: [type, channel, sequence]
      properties:
        type: { enum: [subscribed, reload] }
        channel: { enum: [state, events, account, users] }
        marketId: { type: string }
        sequence: { type: integer, description: The events that follow have higher numbers. }
    StateMessage:
      allOf:
        - $ref: "#/components/schemas/View"
        - type: object
          required: [type, marketId, version, edition]
          properties:
            type: { const: state }
            marketId: { type: string }
            version: { type: integer }
            at: { $ref: "#/components/schemas/Time" }
            edition:
              type: string
              description: Changes when anything but prices does. Read the market again then.
    EventMessage:
      allOf:
        - $ref: "#/components/schemas/TradeFacts"
        - type: object
          required: [type, sequence, event, at, marketId]
          properties:
            type: { const: event }
            sequence: { type: integer, description: Rises over the whole exchange. }
            event:
              enum:
                [opened, bet, sale, indicator, liquidity, question, edited, proposal, order, cancelled,
                 settled, comment]
            at: { $ref: "#/components/schemas/Time" }
            marketId: { type: string }
            version: { type: integer, description: If it made a new version of the market. }
            accountId: { type: string }
            questionId:
              type: string
              description: Absent from the `question` event that fixes the prices of questions that ended N/A.
            status:
              enum: [open, closed, provisional, final]
              description: For `question`, its status in this market afterwards.
            outcome:
              $ref: "#/components/schemas/Outcome"
              description: For `question`, if it has an answer. A provisional one can still change.
            amount: { type: number, description: "A bet's stake, or a sale's cash." }
            latent:
              $ref: "#/components/schemas/LatentView"
              description: Afterwards. It may be absent from an event that is sent late, or that closes one of many questions at once.
    AccountMessage:
      type: object
      required: [type, sequence, at, accountId, reason, amount, balance]
      properties:
        type: { const: account }
        sequence: { type: integer }
        at: { $ref: "#/components/schemas/Time" }
        accountId: { type: string }
        reason: { $ref: "#/components/schemas/LedgerReason" }
        amount: { type: number, description: The change of balance. }
        balance: { $ref: "#/components/schemas/Credits" }
        marketId: { type: string }
    ErrorMessage:
      allOf:
        - $ref: "#/components/schemas/Error"
        - { type: object, required: [type], properties: { type: { const: error } } }
