components:
  schemas:
    Probability: { type: number, minimum: 0, maximum: 1 }
    Loading:
      type: number
      minimum: -0.99
      maximum: 0.99
      description: How strongly, and which way, a question follows the latent.
    Range:
      type: object
      description: >-
        A belief about a number, date or level index. `low` and `high` are its 10th and 90th
        percentiles. It may be lopsided.
      additionalProperties: false
      required: [median, low, high]
      properties: { median: { type: number }, low: { type: number }, high: { type: number } }
    Distribution:
      type: array
      description: >-
        The probability of each answer. Those are the levels, or else the lower tail, the bins and the
        upper tail, where a closed end has no tail. In a request it must sum to 1 within 0.02, and an
        entry below 0.0001 is raised to that. It can open any question but a yes/no one, and be `news`
        on it. Other moves take one only in a scenario market, on a question that opened with one.
      items: { type: number }
    Estimate:
      type: object
      description: >-
        `probability` for a yes/no question, `distribution` for a choice, and `range` for the other
        kinds.
      properties:
        probability: { $ref: "#/components/schemas/Probability" }
        range: { $ref: "#/components/schemas/Range" }
        distribution: { $ref: "#/components/schemas/Distribution" }
    Forecast:
      type: object
      description: >-
        A question's parameters. A continuous market has `probability`, `range` or `distribution`, and
        `loading` (default 0.5, or 0 for a lone question). A scenario market has one of
        `probabilities`, `ranges` or `distributions` per scenario, and a factor market one of
        `loadings` per latent.
      properties:
        probability: { $ref: "#/components/schemas/Probability" }
        range: { $ref: "#/components/schemas/Range" }
        distribution: { $ref: "#/components/schemas/Distribution" }
        loading: { $ref: "#/components/schemas/Loading" }
        loadings: { $ref: "#/components/schemas/Loadings" }
        probabilities: { type: array, items: { $ref: "#/components/schemas/Probability" } }
        ranges: { type: array, items: { $ref: "#/components/schemas/Range" } }
        distributions: { type: array, items: { $ref: "#/components/schemas/Distribution" } }
    Answers:
      type: object
      description: >-
        What a question can resolve to. `numeric` and `date` cut `min` to `max` into `bins` bins
        and a tail at each end that is not closed. A bin holds its lower edge, and the last holds `max`
        too. Dates are epoch milliseconds, and a value that looks like seconds or a year is refused.
        `ordered` and `choice` have 3 to 200 `levels`, of which exactly one comes true.
      additionalProperties: false
      required: [kind]
      properties:
        kind: { enum: [yesNo, numeric, date, ordered, choice] }
        min: { type: number }
        max: { type: number }
        bins: { type: integer, minimum: 1, maximum: 200, description: Default 40. }
        scale: { enum: [linear, log] }
        closedMin: { type: boolean, description: "Nothing lies below `min`, so there is no lower tail." }
        closedMax: { type: boolean, description: "Nothing lies above `max`, so there is no upper tail." }
        unit: { type: string }
        levels:
          type: array
          items: { type: string }
          description: >-
            An ordered question's levels, lowest first. A choice's answers, from the one that a low
            latent favours to the one that a high latent does, unless its loading is 0.
    Outcome:
      description: >-
        `YES`, `NO`, `NA`, a number, a date in epoch milliseconds, or a level's index. `BELOW` and
        `ABOVE` stand for any number or date beyond an open `min` or `max`, "never" included. Resolving also
        takes a level's name. With `NA` each market settles the question at its mean price over the
        last seven days of trading, and an object gives that price instead.
      oneOf:
        - { type: string }
        - { type: number }
        - $ref: "#/components/schemas/PricedOutcome"
    PricedOutcome:
      type: object
      description: >-
        Resolves to a percentage: `probability` for a yes/no question, and for the other kinds
        `distribution`, which has one for each answer and sums to 1. They are rounded to thousandths.
      additionalProperties: false
      properties:
        probability: { $ref: "#/components/schemas/Probability" }
        distribution: { type: array, items: { $ref: "#/components/schemas/Probability" } }
    Condition:
      type: object
      description: A stretch of the latent, open where an end is absent, or one scenario's index.
      additionalProperties: false
      properties:
        from: { type: number }
        to: { type: number }
        factor: { $ref: "#/components/schemas/FactorName" }
        scenario: { type: integer, minimum: 0 }
    Index:
      type: integer
      minimum: 0
      description: An indicator's place in its market, from 0. It may stand in for `questionId`.
    Detail:
      enum: [latent, prices, full]
      description: "`latent` leaves out the indicators. `full` adds all that a page draws."
    Scenario:
      type: object
      required: [name, weight]
      properties:
        name: { type: string }
        weight: { $ref: "#/components/schemas/Probability" }
        foldedInto:
          type: integer
          description: Set while a proposed scenario is shown inside its parent, whose index this is.
    LatentTerms:
      type: object
      properties:
        factors: { type: array, items: { $ref: "#/components/schemas/Factor" } }
        correlations: { $ref: "#/components/schemas/Correlations" }
        kind: { enum: [continuous, classes, factors], description: Default `continuous`. }
        link: { enum: [probit, logit], description: Default `probit`. }
        mean: { type: number, description: Default 0. }
        sd: { type: number, description: Default 1. }
        classes: { type: array, items: { $ref: "#/components/schemas/Scenario" } }
    LatentView:
      type: object
      description: "`mean` and `sd` in a continuous market, `classes` in a scenario market, `factors` in a factor market."
      properties:
        mean: { type: number }
        sd: { type: number }
        classes: { type: array, items: { $ref: "#/components/schemas/Scenario" } }
        draggable: { type: boolean, description: Full detail. }
        density: { $ref: "#/components/schemas/Density" }
        factors: { type: array, items: { $ref: "#/components/schemas/FactorView" } }
        correlations: { $ref: "#/components/schemas/Correlations" }
    Density:
      type: array
      description: Full detail. A drag shifts and scales this shape.
      items:
        type: object
        required: [y, density]
        properties: { y: { type: number }, density: { type: number } }
    IndicatorView:
      allOf:
        - $ref: "#/components/schemas/Estimate"
        - type: object
          properties:
            loading: { $ref: "#/components/schemas/Loading" }
            loadings: { $ref: "#/components/schemas/Loadings" }
            settlementPrice:
              type: array
              description: What a share of each answer pays, if the question is resolved without a real answer. For `NA` it is set once that is final.
              items: { $ref: "#/components/schemas/Probability" }
            low:
              $ref: "#/components/schemas/Estimate"
              description: Full detail. When the latent is 2 sd below its mean.
            high:
              $ref: "#/components/schemas/Estimate"
              description: Full detail. When it is 2 sd above.
            probabilities:
              type: array
              description: Full detail. In each scenario.
              items: { $ref: "#/components/schemas/Probability" }
            ranges:
              type: array
              description: Full detail. In each scenario.
              items: { $ref: "#/components/schemas/Range" }
            distributions:
              type: array
              description: Full detail. A choice's, in each scenario.
              items: { $ref: "#/components/schemas/Distribution" }
            distribution:
              $ref: "#/components/schemas/Distribution"
              description: Always for a choice. At full detail for a number, a date or ordered levels.
    View:
      type: object
      required: [latent, indicators]
      properties:
        latent: { $ref: "#/components/schemas/LatentView" }
        indicators:
          type: array
          description: In order of addition.
          items: { $ref: "#/components/schemas/IndicatorView" }
