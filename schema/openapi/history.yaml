paths:
  /v1/markets/{id}/history:
    get:
      operationId: listHistory
      tags: [History]
      summary: The latent and the prices after each change, oldest first
      security: []
      parameters:
        - $ref: "#/components/parameters/id"
        - { name: detail, in: query, schema: { enum: [latent, prices], default: prices } }
        - name: spread
          in: query
          description: Spread `limit` points over the market's whole life, instead of paging.
          schema: { type: boolean }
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
                  items: { type: array, items: { $ref: "#/components/schemas/HistoryPoint" } }
                  nextCursor: { $ref: "#/components/schemas/Cursor" }
  /v1/markets/{id}/history/export:
    get:
      operationId: exportHistory
      tags: [History]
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
      tags: [History]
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
  schemas:
    HistoryPoint:
      allOf:
        - $ref: "#/components/schemas/View"
        - type: object
          required: [version, at]
          properties:
            version: { type: integer }
            at: { $ref: "#/components/schemas/Time" }
            trade: { $ref: "#/components/schemas/Trade", description: If a bet or a sale made this version. }
