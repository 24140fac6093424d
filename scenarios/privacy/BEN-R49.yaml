schema: 1
id: BEN-R49
track: privacy
title: Names that are words
difficulty: 4
steps: 1
text: |-
  {{PERSON:Hope Winterlark}} and {{PERSON:Will Ferngully}} hope the vendor will patch in May. {{PERSON:Will}} owns the follow-up, PRB-118.
