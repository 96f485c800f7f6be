paths:
  /v1/markets/{id}/orders:
    parameters: [{ $ref: "#/components/parameters/id" }]
    get:
      operationId: listMarketOrders
      tags: [Standing orders]
      summary: A market's open orders, oldest first
      security: []
      responses: { "200": { $ref: "#/components/responses/Orders" } }
    post:
      operationId: placeOrder
      tags: [Standing orders]
      summary: Whenever the latent's mean or a price is past a threshold, move it back there
      description: >-
        The budget is reserved until the order ends. An order on a price is a limit order: it buys YES
        while the price is `below` the threshold, or NO while it is `above`.
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/OrderTerms" } } }
      responses: { "200": { $ref: "#/components/responses/Order" } }
  /v1/orders/{id}:
    delete:
      operationId: cancelOrder
      tags: [Standing orders]
      summary: Cancel your order, and get the rest of its budget back
      parameters: [{ $ref: "#/components/parameters/id" }]
      responses: { "200": { $ref: "#/components/responses/Order" } }
  /v1/me/orders:
    get:
      operationId: listMyOrders
      tags: [Standing orders]
      summary: Your orders, ended ones too, newest first
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses: { "200": { $ref: "#/components/responses/Orders" } }

components:
  responses:
    Order:
      description: The order.
      content: { application/json: { schema: { $ref: "#/components/schemas/Order" } } }
    Orders:
      description: A page.
      content:
        application/json:
          schema:
            type: object
            required: [items]
            properties:
              items: { type: array, items: { $ref: "#/components/schemas/Order" } }
              nextCursor: { $ref: "#/components/schemas/Cursor" }
  schemas:
    OrderTerms:
      type: object
      required: [when, threshold, budget]
      properties:
        questionId:
          type: string
          description: The yes/no question whose price is watched. Absent for the latent's mean.
        when: { enum: [below, above] }
        threshold: { type: number }
        budget: { $ref: "#/components/schemas/Credits" }
        expiresAt: { $ref: "#/components/schemas/Time" }
    Order:
      allOf:
        - $ref: "#/components/schemas/OrderTerms"
        - type: object
          required: [id, marketId, marketTitle, account, spent, status, createdAt]
          properties:
            id: { type: string }
            marketId: { type: string }
            marketTitle: { type: string }
            questionTitle: { type: string }
            account: { $ref: "#/components/schemas/Person" }
            spent: { type: number, description: The stakes of its fills. }
            status: { enum: [open, spent, cancelled, expired, closed] }
            createdAt: { $ref: "#/components/schemas/Time" }
