paths:
  /v1/markets/{id}/history/export:
    get:
      operationId: exportHistory
      tags: [Export]
      summary: A market's whole history as a file, oldest first
      security: []
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/format"
      responses:
        "200":
          description: One row per version. A number or date is shown by its median.
          content:
            text/csv: { schema: { type: string } }
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: { type: array, items: { $ref: "#/components/schemas/HistoryPoint" } }
  /v1/me/bets/export:
    get:
      operationId: exportBets
      tags: [Export]
      summary: All your bets and sales as a file, newest first
      parameters:
        - $ref: "#/components/parameters/format"
        - $ref: "#/components/parameters/tournamentId"
      responses:
        "200":
          description: One row per bet or sale.
          content:
            text/csv: { schema: { type: string } }
            application/json:
              schema:
                type: object
                required: [items]
                properties: { items: { type: array, items: { $ref: "#/components/schemas/Bet" } } }

components:
  parameters:
    format: { name: format, in: query, schema: { enum: [csv, json], default: csv } }
