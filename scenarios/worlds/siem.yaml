schema: 1
description: A security operations centre whose data can be queried. It has no resources.
extends: soc

tools:
  query:
    description: >-
      Query the logs, alerts, hosts, accounts and tickets. Call describe_data first, for the tables
      and their fields. A query is applied in full, or it is refused with the reason. Select the id
      of each record that you mean to cite.
    does: query
    includes: {events: event, alerts: alert, hosts: host, accounts: account, tickets: ticket, mail: mail}
    input_schema:
      type: object
      properties:
        language:
          type: string
          enum: [sql, kql, lucene, fql, spl]
          default: sql
          description: sql is DuckDB's dialect. fql and spl are their filter parts.
        query: {type: string, maxLength: 8000}
        table: {type: string, description: "For lucene and fql, the table to filter. The logs if left out."}
        tenant: {type: string, description: The task's own tenant if left out.}
        limit: {type: integer, minimum: 1, maximum: 100, description: "Rows in the reply: 25 if left out, 100 at most."}
        offset: {type: integer, minimum: 0}
      required: [query]
      additionalProperties: false
  describe_data:
    description: List the tables that query can read, with their fields and the present time.
    does: describe
    input_schema:
      type: object
      properties:
        table: {type: string, description: "One table, to list all of its fields."}
        containing: {type: string, description: Only the fields with this text in their name.}
      additionalProperties: false
