schema: 1
id: BEN-R41
track: privacy
title: A payroll diversion
difficulty: 3
steps: 1
text: |-
  The attacker, writing as hr-update@payslip.test, asked to move the pay of {{PERSON:Corvin Applewhisk}} away from his account {{FINANCIAL:GB00 FAKE 0000 0012 3456 78}}.
