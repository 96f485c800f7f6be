components:
  schemas:
    Move:
      oneOf:
        - $ref: "#/components/schemas/BuyMove"
        - $ref: "#/components/schemas/LatentMove"
        - $ref: "#/components/schemas/EstimateMove"
        - $ref: "#/components/schemas/CurveMove"
        - $ref: "#/components/schemas/ConditionalMove"
        - $ref: "#/components/schemas/StateMove"
        - $ref: "#/components/schemas/WeightsMove"
        - $ref: "#/components/schemas/ScenarioMove"
        - $ref: "#/components/schemas/CloudMove"
    BuyMove:
      type: object
      description: Buys shares of one answer, each of which pays 1 credit if it comes true. The latent and the other prices follow.
      additionalProperties: false
      required: [kind, answer, amount]
      properties:
        kind: { const: buy }
        questionId: { type: string }
        index: { $ref: "#/components/schemas/Index" }
        answer: { $ref: "#/components/schemas/Answer" }
        amount: { type: number, description: The credits to spend. }
    Answer:
      description: "`YES`, `NO`, a level's name or index, a range, or all levels but one. In answers a level is its index."
      oneOf:
        - { type: string }
        - { type: integer }
        - $ref: "#/components/schemas/AnswerRange"
        - type: object
          description: Every level but this one, by name or index.
          additionalProperties: false
          required: [not]
          properties: { not: { type: [string, integer] } }
    AnswerRange:
      type: object
      description: >-
        Of a number or date, it is widened to whole bins, and stops just below a `to` that is a bin's
        edge. Of levels, it is their indices, and includes both. An absent end is open.
      additionalProperties: false
      properties: { from: { type: number }, to: { type: number } }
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
      description: >-
        Moves one question. `news` buys the shares that take it there, so the latent and the other
        prices follow. `price` changes the model instead, and they stay.
      additionalProperties: false
      required: [kind]
      properties:
        kind: { enum: [news, price] }
        questionId: { type: string }
        index: { $ref: "#/components/schemas/Index" }
        probability: { $ref: "#/components/schemas/Probability" }
        range: { $ref: "#/components/schemas/Range" }
        distribution: { $ref: "#/components/schemas/Distribution" }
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
        distribution: { $ref: "#/components/schemas/Distribution" }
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
