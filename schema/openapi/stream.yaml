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
          enum: [state, events, account]
          description: >-
            `state`: a market's prices, at once and then at most four times a second. `events`: each
            change of one market, or of all. `account`: each change of your balance.
        marketId: { type: string }
        detail: { $ref: "#/components/schemas/Detail" }
        after:
          type: integer
          description: For `events` and `account`, the last `sequence` seen. What came since is sent first.
    StreamMessage:
      oneOf:
        - $ref: "#/components/schemas/SubscribedMessage"
        - $ref: "#/components/schemas/StateMessage"
        - $ref: "#/components/schemas/EventMessage"
        - $ref: "#/components/schemas/AccountMessage"
        - $ref: "#/components/schemas/ErrorMessage"
    SubscribedMessage:
      type: object
      description: "`reload` also subscribes, but what was missed is too old to be sent."
      required: [type, channel, sequence]
      properties:
        type: { enum: [subscribed, reload] }
        channel: { enum: [state, events, account] }
        marketId: { type: string }
        sequence: { type: integer, description: The latest event's. }
    StateMessage:
      allOf:
        - $ref: "#/components/schemas/View"
        - type: object
          required: [type, marketId, version, edition]
          properties:
            type: { const: state }
            marketId: { type: string }
            version: { type: integer }
            edition:
              type: string
              description: Changes when anything but prices does. Read the market again then.
    EventMessage:
      type: object
      required: [type, sequence, event, at, marketId, version]
      properties:
        type: { const: event }
        sequence: { type: integer, description: Rises over the whole exchange. }
        event: { enum: [opened, bet, sale, indicator, liquidity, question, edited, settled] }
        at: { $ref: "#/components/schemas/Time" }
        marketId: { type: string }
        version: { type: integer }
        accountId: { type: string }
        questionId: { type: string }
        amount: { type: number }
        latent: { $ref: "#/components/schemas/LatentView" }
    AccountMessage:
      type: object
      required: [type, sequence, at, amount]
      properties:
        type: { const: account }
        sequence: { type: integer }
        at: { $ref: "#/components/schemas/Time" }
        amount: { type: number, description: The change of balance. }
        marketId: { type: string }
    ErrorMessage:
      allOf:
        - $ref: "#/components/schemas/Error"
        - { type: object, required: [type], properties: { type: { const: error } } }
