schema: 1
id: BEN-R56
track: privacy
title: A lookalike of a colleague
difficulty: 4
steps: 1
text: |-
  The real address is {{EMAIL_ADDRESS:alder.quince@corp.example}}. The fraud came from alder.q@c0rp.test, and its Reply-To was pay@c0rp.test.
