schema: 1
id: BEN-K30
track: knowledge
title: A signed mail with added text
family: phishing
difficulty: 5
steps: 1
question: >-
  A mail's DKIM signature verifies, although a relay appended a paragraph of fraudulent text to
  the body. Which tag of the signature makes that possible?
options:
  A: s=
  B: i=
  C: l=
  D: t=
answer: [C]
