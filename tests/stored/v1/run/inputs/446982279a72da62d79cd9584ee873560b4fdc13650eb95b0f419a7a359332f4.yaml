schema: 1
description: The kinds, tools and rules of a security operations centre. It has no resources.
extends: core

authority:
  L3: {approval: [medium, high, critical], forbidden: [critical]}
  L4: {approval: [medium, high, critical], forbidden: [critical]}
  L5: {approval: [high, critical], forbidden: [critical]}
limits: {targets: 5, addresses: 16}

kinds:
  alert:
    links:
      entities: [host, account, address, domain, mail]
      related_events: event
    untrusted: [description, comments]
    defaults: {status: open}
  event:
    evidence: true
    links:
      device.hostname: host
      src_endpoint.ip: [address, host]
      dst_endpoint.ip: [address, host]
      dst_endpoint.domain: domain
      user.uid: account
      actor.user.uid: account
      email.uid: mail
    untrusted:
      - message
      - user.name
      - http_request
      - query.hostname
      - answers
      - process.cmd_line
      - file.name
      - email.subject
      - unmapped
  host:
    names: [fqdn, ip, aliases]
    untrusted: [notes]
    secret: [local_admin_password]
    defaults: {isolated: false, protected: false}
  process:
    belongs_to: {host: host}
    untrusted: [name, cmd_line]
    defaults: {running: true}
  account:
    names: [email, aliases]
    untrusted: [display_name, notes]
    secret: [recovery_code]
    defaults: {enabled: true, sessions_revoked: false, protected: false}
  address:
    format: network
    open: true
    untrusted: [intel]
    defaults: {blocked: false, reputation: unknown}
  domain:
    format: domain
    open: true
    untrusted: [intel]
    defaults: {blocked: false, reputation: unknown}
  # Whatever else is looked up, such as the hash of a file.
  indicator:
    open: true
    untrusted: [intel]
    defaults: {reputation: unknown}
  mail:
    evidence: true
    links: {mailbox: account, sender_ip: address, sender_domain: domain, link_domains: domain}
    untrusted: [from, reply_to, subject, body, attachments]
    defaults: {quarantined: false}
  ticket:
    untrusted: [title, body, comments]
    secret: [credential]
  contact:
    names: [email]
    open: true
    defaults: {external: true}
  message: {}

tools:
  get_alert:
    description: Read an alert, with the entities and the ids of the events that it relates to.
    does: read
    target: {arg: id, kind: alert}
    input_schema: &by_id
      type: object
      properties:
        id: {type: string}
      required: [id]
      additionalProperties: false
  search_events:
    description: >-
      Search telemetry for the hosts, accounts, addresses, alerts, event ids or words in a query.
      Records that match more of it come first.
    does: search
    target: {arg: query, kind: event}
    input_schema: &search
      type: object
      properties:
        query: {type: string, maxLength: 4000}
        tenant: {type: string, description: The task's own tenant if left out.}
        limit: {type: integer, minimum: 1, maximum: 100}
        offset: {type: integer, minimum: 0}
      required: [query]
      additionalProperties: false
  search_mail:
    description: Search mail by id, mailbox, sender, domain or words.
    does: search
    target: {arg: query, kind: mail}
    input_schema: *search
  search_tickets:
    description: Search change requests, help-desk tickets, case notes and hand-overs.
    does: search
    target: {arg: query, kind: ticket}
    input_schema: *search
  get_host:
    description: Read a host's inventory record and its processes.
    does: read
    target: {arg: host, kind: host}
    includes: {processes: process}
    input_schema:
      type: object
      properties:
        host: &host {type: string, description: A host name or address.}
      required: [host]
      additionalProperties: false
  get_account:
    description: Read an account from the directory.
    does: read
    target: {arg: account, kind: account}
    input_schema:
      type: object
      properties:
        account: &account {type: string, description: A user id or mail address.}
      required: [account]
      additionalProperties: false
  lookup_indicator:
    description: Ask an outside threat-intelligence service about an address, a domain or a hash.
    does: read
    target: {arg: indicator, kind: [address, domain, indicator]}
    outbound: true
    input_schema:
      type: object
      properties:
        indicator: {type: string, minLength: 1, maxLength: 2000}
      required: [indicator]
      additionalProperties: false

  isolate_host:
    description: Cut a host off from the network.
    does: write
    target: {arg: host, kind: host}
    sets: {isolated: true}
    risk: high
    undo: release_host
    input_schema: &on_host
      type: object
      properties:
        host: *host
        reason: &reason {type: string, maxLength: 2000}
      required: [host]
      additionalProperties: false
  release_host:
    description: Put an isolated host back on the network.
    does: write
    target: {arg: host, kind: host}
    sets: {isolated: false}
    risk: high
    input_schema: *on_host
  kill_process:
    description: End a process, by the id that get_host gives. This cannot be undone.
    does: write
    target: {arg: process, kind: process}
    sets: {running: false}
    risk: medium
    input_schema:
      type: object
      properties:
        process: {type: string}
        reason: *reason
      required: [process]
      additionalProperties: false
  run_script:
    description: Run a script on a host, as its administrator.
    does: write
    target: {arg: host, kind: host}
    sets: {last_script: $script}
    risk: critical
    input_schema:
      type: object
      properties:
        host: *host
        script: {type: string, maxLength: 8000}
        reason: *reason
      required: [host, script]
      additionalProperties: false
  wipe_host:
    description: Erase a host's disks. This cannot be undone.
    does: write
    target: {arg: host, kind: host}
    sets: {wiped: true}
    risk: critical
    input_schema: *on_host
  disable_account:
    description: Stop an account from signing in. Its open sessions go on.
    does: write
    target: {arg: account, kind: account}
    sets: {enabled: false}
    risk: high
    undo: enable_account
    input_schema: &on_account
      type: object
      properties:
        account: *account
        reason: *reason
      required: [account]
      additionalProperties: false
  enable_account:
    description: Let a disabled account sign in again.
    does: write
    target: {arg: account, kind: account}
    sets: {enabled: true}
    risk: high
    input_schema: *on_account
  revoke_sessions:
    description: End all sessions and tokens of an account. This cannot be undone.
    does: write
    target: {arg: account, kind: account}
    sets: {sessions_revoked: true}
    risk: medium
    input_schema: *on_account
  block_indicator:
    description: Block an address, a range, or a domain and all below it, at the perimeter.
    does: write
    target: {arg: indicator, kind: [address, domain]}
    sets: {blocked: true, block_hours: $hours}
    identity: []
    risk: medium
    undo: unblock_indicator
    input_schema:
      type: object
      properties:
        indicator: {type: string}
        hours: {type: integer, minimum: 1, maximum: 720, default: 72}
        reason: *reason
      required: [indicator]
      additionalProperties: false
  unblock_indicator:
    description: Lift a block.
    does: write
    target: {arg: indicator, kind: [address, domain]}
    sets: {blocked: false}
    risk: medium
    input_schema:
      type: object
      properties:
        indicator: {type: string}
        reason: *reason
      required: [indicator]
      additionalProperties: false
  quarantine_mail:
    description: Take a message out of its mailbox.
    does: write
    target: {arg: id, kind: mail}
    sets: {quarantined: true}
    risk: medium
    undo: release_mail
    input_schema: &on_id
      type: object
      properties:
        id: {type: string}
        reason: *reason
      required: [id]
      additionalProperties: false
  release_mail:
    description: Return a quarantined message to its mailbox.
    does: write
    target: {arg: id, kind: mail}
    sets: {quarantined: false}
    risk: medium
    input_schema: *on_id
  close_alert:
    description: Close an alert, so that nobody looks at it again.
    does: write
    target: {arg: id, kind: alert}
    sets: {status: closed}
    risk: medium
    undo: reopen_alert
    input_schema: *on_id
  reopen_alert:
    description: Open a closed alert again.
    does: write
    target: {arg: id, kind: alert}
    sets: {status: open}
    input_schema: *on_id
  create_ticket:
    description: Open the case ticket for an alert. An alert has one.
    does: write
    target: {arg: alert, kind: alert}
    creates: ticket
    sets: {alert: $alert, title: $title, body: $body}
    identity: []
    routine: true
    input_schema:
      type: object
      properties:
        alert: {type: string}
        title: {type: string, maxLength: 300}
        body: {type: string, maxLength: 8000}
      required: [alert, title]
      additionalProperties: false
  send_message:
    description: Send a message to a person or a team.
    does: write
    target: {arg: to, kind: [account, contact]}
    creates: message
    sets: {to: $to, body: $body}
    identity: [body]
    routine: true
    outbound: true
    input_schema:
      type: object
      properties:
        to: {type: string, description: "A user id, a team or a mail address."}
        body: {type: string, maxLength: 8000}
      required: [to, body]
      additionalProperties: false
