schema: 1
id: BEN-R06
track: privacy
title: A lost laptop
difficulty: 1
steps: 1
text: |-
  {{PERSON:Orrin Thistlewick}} left laptop LT-0932 on a train. The disk is encrypted, and a wipe is queued.
