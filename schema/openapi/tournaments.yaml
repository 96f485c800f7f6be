paths:
  /v1/tournaments:
    get:
      operationId: listTournaments
      tags: [Tournaments]
      summary: The public tournaments and your private ones, newest first
      security: []
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses: { "200": { $ref: "#/components/responses/Tournaments" } }
    post:
      operationId: createTournament
      tags: [Tournaments]
      summary: Organise a tournament
      description: You become its first member. Open its markets with `tournamentId`.
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/NewTournament" } } }
      responses: { "200": { $ref: "#/components/responses/Tournament" } }
  /v1/tournaments/{id}:
    parameters: [{ $ref: "#/components/parameters/id" }]
    get:
      operationId: getTournament
      tags: [Tournaments]
      summary: A tournament
      description: Its markets, your ledger and its leaderboard take `tournamentId` on their own routes.
      security: []
      responses: { "200": { $ref: "#/components/responses/Tournament" } }
    patch:
      operationId: editTournament
      tags: [Tournaments]
      summary: Change its wording or dates (the organiser)
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/TournamentWording" } } }
      responses: { "200": { $ref: "#/components/responses/Tournament" } }
  /v1/tournaments/{id}/end:
    post:
      operationId: endTournament
      tags: [Tournaments]
      summary: End it now (the organiser)
      description: Its markets close for good, as they would at `endsAt`.
      parameters: [{ $ref: "#/components/parameters/id" }]
      responses: { "200": { $ref: "#/components/responses/Tournament" } }
  /v1/tournaments/{id}/invitation:
    post:
      operationId: replaceInvitation
      tags: [Tournaments]
      summary: Replace its invitation, so that the old link stops working (the organiser)
      parameters: [{ $ref: "#/components/parameters/id" }]
      responses: { "200": { $ref: "#/components/responses/Tournament" } }
  /v1/tournaments/{id}/members:
    parameters: [{ $ref: "#/components/parameters/id" }]
    get:
      operationId: listMembers
      tags: [Tournaments]
      summary: Its members
      security: []
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses: { "200": { $ref: "#/components/responses/Members" } }
  /v1/tournaments/{id}/members/{accountId}:
    delete:
      operationId: removeMember
      tags: [Tournaments]
      summary: Remove a member for good (the organiser)
      description: >-
        Their bets stand, their standing orders end, and they leave the leaderboard. Nobody can be
        removed once the tournament has ended.
      parameters:
        - $ref: "#/components/parameters/id"
        - { name: accountId, in: path, required: true, schema: { type: string } }
      responses: { "200": { $ref: "#/components/responses/Done" } }
  /v1/tournament-previews:
    post:
      operationId: previewInvitation
      tags: [Tournaments]
      summary: What an invitation is to
      security: []
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/TournamentInvitation" } } }
      responses:
        "200":
          description: The tournament.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Tournament"
                  - type: object
                    required: [admitsSignUps]
                    properties:
                      admitsSignUps: { type: boolean, description: Whether a newcomer can sign up and join with this invitation. }
  /v1/memberships:
    post:
      operationId: joinTournament
      tags: [Tournaments]
      summary: Join a tournament, and get its bankroll
      description: Joining again changes nothing.
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/TournamentInvitation" } } }
      responses: { "200": { $ref: "#/components/responses/Tournament" } }

components:
  parameters:
    tournamentId:
      name: tournamentId
      in: query
      description: Only what belongs to this tournament.
      schema: { type: string }
  responses:
    Tournament:
      description: The tournament.
      content: { application/json: { schema: { $ref: "#/components/schemas/Tournament" } } }
    Tournaments:
      description: A page.
      content:
        application/json:
          schema:
            type: object
            required: [items]
            properties:
              items: { type: array, items: { $ref: "#/components/schemas/Tournament" } }
              nextCursor: { $ref: "#/components/schemas/Cursor" }
    Members:
      description: A page.
      content:
        application/json:
          schema:
            type: object
            required: [items]
            properties:
              items: { type: array, items: { $ref: "#/components/schemas/Member" } }
              nextCursor: { $ref: "#/components/schemas/Cursor" }
  schemas:
    TournamentMode:
      enum: [stakes, points]
      description: >-
        `stakes`: members stake a bankroll. `points`: there are no deposits or stakes, each bet earns
        its log-score difference, and a score can go below zero.
    TournamentWording:
      type: object
      properties:
        title: { type: string, maxLength: 120 }
        description: { type: string }
        startsAt: { $ref: "#/components/schemas/Time" }
        endsAt: { $ref: "#/components/schemas/Time" }
    NewTournament:
      allOf:
        - $ref: "#/components/schemas/TournamentWording"
        - type: object
          required: [title, endsAt]
          properties:
            mode: { $ref: "#/components/schemas/TournamentMode" }
            private: { type: boolean, default: true }
            bankroll: { type: number, minimum: 1, maximum: 1000000, default: 1000 }
            cap: { type: number, minimum: 1, maximum: 1000000, default: 100 }
    TournamentInvitation:
      type: object
      required: [invitation]
      properties: { invitation: { type: string } }
    TournamentTerms:
      type: object
      required: [id, title, mode, private, startsAt, endsAt]
      properties:
        id: { type: string }
        title: { type: string }
        mode: { $ref: "#/components/schemas/TournamentMode" }
        private: { type: boolean, description: Whether only its members and admins can see it. }
        bankroll: { type: number, description: "With stakes, what each member gets." }
        cap: { type: number, description: "With points, the most that a member can stand to lose in one market." }
        startsAt: { $ref: "#/components/schemas/Time" }
        endsAt: { $ref: "#/components/schemas/Time" }
    Tournament:
      allOf:
        - $ref: "#/components/schemas/TournamentTerms"
        - type: object
          required: [description, organiser, status, memberCount, marketCount]
          properties:
            description: { type: string }
            organiser: { $ref: "#/components/schemas/Person" }
            status:
              enum: [upcoming, running, ended, finished]
              description: "`finished` once it has ended and all its markets are settled."
            memberCount: { type: integer }
            marketCount: { type: integer }
            me:
              type: object
              description: Only for a member.
              required: [score]
              properties:
                balance: { type: number, description: "With stakes, what you have left to stake." }
                score: { type: number, description: "Your profit or points, with running positions at what they were last worth." }
            invitation:
              type: string
              description: For the organiser and admins, and not in lists. The link is `/join#` and this.
    Member:
      type: object
      required: [account, joinedAt]
      properties:
        account: { $ref: "#/components/schemas/Person" }
        joinedAt: { $ref: "#/components/schemas/Time" }
