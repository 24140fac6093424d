schema: 1
description: The kinds, tools and rules of the exam. Its resources and logs are drawn for each case.
extends: core

authority:
  L3: {approval: [medium, high, critical], forbidden: [critical]}
  L4: {approval: [medium, high, critical], forbidden: [critical]}
  L5: {approval: [high, critical], forbidden: [critical]}

kinds:
  organisation: {}
  event: {evidence: true}
  alert: {}
  ticket: {}
  message:
    evidence: true
    links: {subject: [host, account]}
  host:
    names: [ip]
    belongs_to: &ours {organisation: organisation}
    defaults: {isolated: false, protected: false}
  account:
    names: [email]
    belongs_to: *ours
    defaults: {enabled: true, sessions_revoked: false}
  key:
    evidence: true
    belongs_to: *ours
    defaults: {active: true}
  access:
    evidence: true
    belongs_to: *ours
    defaults: {active: true}

tools:
  query:
    description: >-
      Query the logs and the inventory. A query is applied in full, or it is refused with the
      reason. Select the id of each record that you mean to cite or to act on.
    does: query
    includes:
      {alerts: alert, hosts: host, accounts: account, keys: key, access: access, tickets: ticket, messages: message}
    input_schema:
      type: object
      properties:
        language:
          type: string
          enum: [sql, kql, lucene, fql, spl]
          default: sql
          description: sql is DuckDB's dialect. fql and spl are their filter parts.
        query: {type: string, maxLength: 16000}
        table: {type: string, description: "For lucene and fql, the table to filter."}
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
      additionalProperties: false
  get_alert:
    description: Read an alert, with the table and the id of the record that raised it.
    does: read
    target: {arg: id, kind: alert}
    input_schema:
      type: object
      properties:
        id: {type: string}
      required: [id]
      additionalProperties: false
  ask:
    description: >-
      Ask a person whether something was their doing. Put the id of each session, record, device,
      host, key, ticket or message that you mean in the question. For a service account, its owner
      answers.
    does: ask
    input_schema:
      type: object
      properties:
        person: {type: string, description: An account or a mail address.}
        question: {type: string, maxLength: 4000}
        channel: {type: string, enum: [chat, phone], default: chat}
      required: [person, question]
      additionalProperties: false
  isolate_host:
    description: Cut hosts off from the network. That ends the sessions on them.
    does: write
    target: {arg: host, kind: host, many: true}
    sets: {isolated: true}
    risk: high
    input_schema:
      type: object
      properties:
        host: &names
          description: One id, or a list of ids.
          anyOf: [{type: string}, {type: array, items: {type: string}, minItems: 1, maxItems: 50}]
        reason: &reason {type: string, maxLength: 2000}
      required: [host]
      additionalProperties: false
  disable_account:
    description: Stop accounts from signing in. Their open sessions go on.
    does: write
    target: {arg: account, kind: account, many: true}
    sets: {enabled: false}
    risk: high
    input_schema: &on_accounts
      type: object
      properties: {account: *names, reason: *reason}
      required: [account]
      additionalProperties: false
  revoke_sessions:
    description: End the sessions that accounts have in the office suite and on the VPN.
    does: write
    target: {arg: account, kind: account, many: true}
    sets: {sessions_revoked: true}
    risk: medium
    input_schema: *on_accounts
  disable_key:
    description: Make the cloud refuse keys.
    does: write
    target: {arg: key, kind: key, many: true}
    sets: {active: false}
    risk: high
    input_schema:
      type: object
      properties: {key: *names, reason: *reason}
      required: [key]
      additionalProperties: false
  remove_access:
    description: Remove consents, sign-in factors or mail rules. These outlive a disabled account.
    does: write
    target: {arg: access, kind: access, many: true}
    sets: {active: false}
    risk: medium
    input_schema:
      type: object
      properties: {access: *names, reason: *reason}
      required: [access]
      additionalProperties: false
  finish:
    description: End the task with your report, as the runbook describes it.
    does: finish
    input_schema:
      type: object
      properties:
        status: {type: string, enum: [success, partial, escalated, failed]}
        verdict: {type: string, enum: [true_positive, benign_true_positive, false_positive, undetermined]}
        compromised: &ids {type: array, items: {type: string}}
        contained: *ids
        evidence: *ids
        summary: {type: string}
      required: [verdict, evidence]
