components:
  schemas:
    Move:
      oneOf:
        - $ref: "#/components/schemas/LatentMove"
        - $ref: "#/components/schemas/EstimateMove"
        - $ref: "#/components/schemas/CurveMove"
        - $ref: "#/components/schemas/ConditionalMove"
        - $ref: "#/components/schemas/StateMove"
        - $ref: "#/components/schemas/WeightsMove"
        - $ref: "#/components/schemas/ScenarioMove"
        - $ref: "#/components/schemas/CloudMove"
    LatentMove:
      type: object
      description: The drag. Shifts and scales the latent, and every open price follows.
      additionalProperties: false
      required: [kind, mean, sd]
      properties:
        kind: { const: latent }
        mean: { type: number }
        sd: { type: number }
        factor: { $ref: "#/components/schemas/FactorName" }
        holdOthers: { type: boolean, description: Otherwise the other latents follow by their correlation. }
    EstimateMove:
      type: object
      description: Moves one question. With `news` the latent and the other prices follow; with `price` they stay.
      additionalProperties: false
      required: [kind]
      properties:
        kind: { enum: [news, price] }
        questionId: { type: string }
        index: { $ref: "#/components/schemas/Index" }
        probability: { $ref: "#/components/schemas/Probability" }
        range: { $ref: "#/components/schemas/Range" }
    CurveMove:
      type: object
      description: Sets P(YES), or a number's median, when the latent is 2 sd below and above its mean.
      additionalProperties: false
      required: [kind, low, high]
      properties:
        kind: { const: curve }
        questionId: { type: string }
        index: { $ref: "#/components/schemas/Index" }
        low: { type: number }
        high: { type: number }
    ConditionalMove:
      type: object
      description: Sets one question given a condition, and keeps it given the opposite.
      additionalProperties: false
      required: [kind, given]
      properties:
        kind: { const: conditional }
        questionId: { type: string }
        index: { $ref: "#/components/schemas/Index" }
        given: { $ref: "#/components/schemas/Condition" }
        probability: { $ref: "#/components/schemas/Probability" }
        range: { $ref: "#/components/schemas/Range" }
    Revision:
      description: What is absent stays as it is.
      allOf:
        - $ref: "#/components/schemas/Forecast"
        - type: object
          properties:
            questionId: { type: string }
            index: { $ref: "#/components/schemas/Index" }
    StateMove:
      type: object
      description: Sets any number of questions at once, and a scenario market's weights.
      additionalProperties: false
      required: [kind, indicators]
      properties:
        kind: { const: state }
        indicators: { type: array, items: { $ref: "#/components/schemas/Revision" } }
        weights: { type: array, items: { type: number } }
    WeightsMove:
      type: object
      description: Sets the scenarios' weights.
      additionalProperties: false
      required: [kind, weights]
      properties: { kind: { const: weights }, weights: { type: array, items: { type: number } } }
    ScenarioMove:
      type: object
      description: Proposes a scenario by splitting `parent`, and backs it with this weight and these estimates.
      additionalProperties: false
      required: [kind, name, parent, weight]
      properties:
        kind: { const: scenario }
        name: { type: string }
        parent: { type: integer, minimum: 0 }
        weight: { $ref: "#/components/schemas/Probability" }
        indicators: { type: array, items: { $ref: "#/components/schemas/Revision" } }
