schema: 1
id: BEN-R26
track: privacy
title: A forwarding rule
difficulty: 2
steps: 1
text: |-
  New-InboxRule on {{EMAIL_ADDRESS:edda.crumblewell@corp.example}} sends mail with "wire" in the subject to the attacker at drop4@collect.test.
