paths:
  /v1/markets/{id}/proposals:
    parameters: [{ $ref: "#/components/parameters/id" }]
    get:
      operationId: listProposals
      tags: [Markets]
      summary: Proposed questions that await the creator
      security: []
      responses:
        "200":
          description: All of them.
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: { type: array, items: { $ref: "#/components/schemas/Proposal" } }
    post:
      operationId: proposeIndicator
      tags: [Markets]
      summary: Propose a question
      description: The creator accepts it by adding an indicator with its `proposalId`.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/NewIndicator"
                - { type: object, properties: { note: { type: string } } }
      responses:
        "200":
          description: The proposal.
          content: { application/json: { schema: { $ref: "#/components/schemas/Proposal" } } }
  /v1/markets/{id}/proposals/{proposalId}:
    delete:
      operationId: declineProposal
      tags: [Markets]
      summary: Decline a proposal (the market's creator), or take back your own
      parameters:
        - $ref: "#/components/parameters/id"
        - { name: proposalId, in: path, required: true, schema: { type: string } }
      responses: { "200": { $ref: "#/components/responses/Done" } }

components:
  schemas:
    Proposal:
      type: object
      required: [id, proposer, createdAt, title, indicator]
      properties:
        id: { type: string }
        proposer: { $ref: "#/components/schemas/Person" }
        createdAt: { $ref: "#/components/schemas/Time" }
        title: { type: string }
        note: { type: string }
        indicator: { $ref: "#/components/schemas/NewIndicator" }
