schema: 1
id: BEN-R19
track: privacy
title: A hash beside a token
difficulty: 2
steps: 1
text: |-
  The dropper, SHA-256 623f286ae60f9631c5bf6369fb112b8a421d3cbf059c8f65ced20ab99cc2f351, read the session token={{SECRET:n4Rw8eeKp1Zs6uQa}} from the browser store.
