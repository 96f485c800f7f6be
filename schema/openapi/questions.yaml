paths:
  /v1/questions:
    get:
      operationId: listQuestions
      tags: [Questions]
      summary: List or search questions, newest first
      security: []
      parameters:
        - { name: search, in: query, schema: { type: string } }
        - { name: status, in: query, schema: { $ref: "#/components/schemas/QuestionStatus" } }
        - { name: disputed, in: query, description: Only those that await a ruling., schema: { type: boolean } }
        - { name: creatorId, in: query, schema: { type: string } }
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
                  items: { type: array, items: { $ref: "#/components/schemas/Question" } }
                  nextCursor: { $ref: "#/components/schemas/Cursor" }
    post:
      operationId: createQuestion
      tags: [Questions]
      summary: Make a question, to attach to markets later
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/NewQuestion" } } }
      responses: { "200": { $ref: "#/components/responses/Question" } }
  /v1/questions/{id}:
    parameters: [{ $ref: "#/components/parameters/id" }]
    get:
      operationId: getQuestion
      tags: [Questions]
      summary: A question, with its price in each market
      security: []
      responses: { "200": { $ref: "#/components/responses/Question" } }
    patch:
      operationId: editQuestion
      tags: [Questions]
      summary: Edit a question's wording or close time (its creator)
      description: >-
        What is absent stays as it is. A `closesAt` of 0 removes the close time. The earlier version
        is kept, and the traders in its markets are told of a new title or criteria.
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/QuestionWording" } } }
      responses: { "200": { $ref: "#/components/responses/Question" } }
  /v1/questions/{id}/versions:
    get:
      operationId: listQuestionVersions
      tags: [Questions]
      summary: A question's wording and close time after each edit, newest first
      security: []
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page. The last version is the question as it was created.
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: { type: array, items: { $ref: "#/components/schemas/QuestionVersion" } }
                  nextCursor: { $ref: "#/components/schemas/Cursor" }
  /v1/questions/{id}/close:
    post:
      operationId: closeQuestion
      tags: [Questions]
      summary: Close a question for good (its creator or an admin)
      parameters: [{ $ref: "#/components/parameters/id" }]
      responses: { "200": { $ref: "#/components/responses/Question" } }
  /v1/questions/{id}/resolve:
    post:
      operationId: resolveQuestion
      tags: [Questions]
      summary: Resolve a question, or correct it in the grace period (its creator or an admin)
      description: >-
        Once an admin has given an answer, or upheld one by giving it again, only an admin can
        correct it, withdraw it or edit the question. A second correction or withdrawal takes an
        admin too.
      parameters: [{ $ref: "#/components/parameters/id" }]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [outcome]
              properties: { outcome: { $ref: "#/components/schemas/Outcome" } }
      responses: { "200": { $ref: "#/components/responses/Question" } }
  /v1/questions/{id}/withdraw:
    post:
      operationId: withdrawResolution
      tags: [Questions]
      summary: Withdraw a resolution in the grace period (the question's creator or an admin)
      parameters: [{ $ref: "#/components/parameters/id" }]
      responses: { "200": { $ref: "#/components/responses/Question" } }
  /v1/questions/{id}/finalize:
    post:
      operationId: finalizeResolution
      tags: [Questions]
      summary: Cut the grace period short (admins)
      parameters: [{ $ref: "#/components/parameters/id" }]
      responses: { "200": { $ref: "#/components/responses/Question" } }

components:
  responses:
    Question:
      description: The question.
      content: { application/json: { schema: { $ref: "#/components/schemas/Question" } } }
  schemas:
    QuestionStatus: { enum: [open, closed, provisional, final] }
    QuestionWording:
      type: object
      properties:
        title: { type: string }
        criteria: { type: string, description: How it will be resolved. }
        closesAt: { $ref: "#/components/schemas/Time" }
    NewQuestion:
      allOf:
        - $ref: "#/components/schemas/QuestionWording"
        - type: object
          properties:
            answers: { $ref: "#/components/schemas/Answers" }
            externalId: { type: string, description: Your own id for it. }
            source: { $ref: "#/components/schemas/Source" }
    QuestionFacts:
      type: object
      required: [title, criteria, creatorId, answers, status]
      properties:
        title: { type: string }
        criteria: { type: string }
        creatorId: { type: string }
        externalId: { type: string }
        source: { $ref: "#/components/schemas/Source" }
        answers: { $ref: "#/components/schemas/Answers" }
        status: { $ref: "#/components/schemas/QuestionStatus" }
        closesAt: { $ref: "#/components/schemas/Time" }
        outcome: { $ref: "#/components/schemas/Outcome" }
        resolvedAt: { $ref: "#/components/schemas/Time" }
        resolverId: { type: string, description: Who gave `outcome`. Absent if the exchange itself did. }
        finalAt: { type: integer, description: "When the grace period ends, or the hold of a dispute." }
        dispute:
          type: object
          description: Present while a dispute of `outcome` awaits a ruling.
          required: [count, organiserMayRule]
          properties:
            count: { type: integer, description: How many have disputed this answer. }
            organiserMayRule: { type: boolean, description: "Whether its creator can uphold it, besides the admins." }
        resolvedByAdmin: { type: boolean, description: "An admin gave `outcome`, so only an admin can change it." }
        corrected: { type: boolean, description: "An answer has been corrected or withdrawn, so only an admin can do that again." }
        rewordedAt: { type: integer, description: When its title or criteria last changed. }
    QuestionVersion:
      type: object
      required: [id, at, author, title, criteria]
      properties:
        id: { type: string }
        at: { $ref: "#/components/schemas/Time" }
        author: { $ref: "#/components/schemas/Person" }
        title: { type: string }
        criteria: { type: string }
        closesAt: { $ref: "#/components/schemas/Time" }
    Question:
      allOf:
        - $ref: "#/components/schemas/QuestionFacts"
        - type: object
          required: [id, creator]
          properties:
            id: { type: string }
            creator: { $ref: "#/components/schemas/Person" }
            markets:
              type: array
              description: Its price in each listed market. Only when one question is read.
              items:
                allOf:
                  - $ref: "#/components/schemas/Estimate"
                  - type: object
                    required: [marketId, title]
                    properties: { marketId: { type: string }, title: { type: string } }
