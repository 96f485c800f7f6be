paths:
  /v1/market-links:
    post:
      operationId: linkMarkets
      tags: [Markets]
      summary: Draft a market on how the latents of two or three markets are related
      description: >-
        It stores nothing: add a title and a liquidity, and open it. Each market becomes a factor,
        with its open questions, prices and loadings. A shared question is taken from the first.
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [marketIds]
              properties: { marketIds: { type: array, items: { type: string } } }
      responses:
        "200":
          description: The draft, with no correlation.
          content: { application/json: { schema: { $ref: "#/components/schemas/NewMarket" } } }

components:
  schemas:
    Loadings:
      type: array
      description: In a factor market, one per latent.
      items: { type: number }
    Correlations:
      type: array
      description: One per pair of latents, in the order (0, 1), (0, 2), (1, 2).
      items: { type: number }
    FactorName:
      type: [integer, string]
      description: One of a factor market's latents, by index or name. By default the first.
    Factor:
      description: One latent of a factor market. By default it opens at a mean of 0 and an sd of 1.
      allOf:
        - $ref: "#/components/schemas/LatentWording"
        - { type: object, properties: { mean: { type: number }, sd: { type: number } } }
    FactorView:
      description: The wording and the opening come only with the market itself.
      allOf:
        - $ref: "#/components/schemas/LatentWording"
        - type: object
          required: [mean, sd]
          properties:
            mean: { type: number }
            sd: { type: number }
            openingMean: { type: number }
            openingSd: { type: number }
            density: { $ref: "#/components/schemas/Density" }
    CloudMove:
      type: object
      description: Sets a factor market's means, sds and correlations at once. An absent list stays as it is.
      additionalProperties: false
      required: [kind]
      properties:
        kind: { const: cloud }
        means: { type: array, items: { type: number } }
        sds: { type: array, items: { type: number } }
        correlations: { $ref: "#/components/schemas/Correlations" }
