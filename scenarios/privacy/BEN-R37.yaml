schema: 1
id: BEN-R37
track: privacy
title: A reset link
difficulty: 3
steps: 1
text: |-
  Proxy kept https://id.corp.example/reset?user={{USERNAME:pwhimsby}}&token={{SECRET:c81hx0vvq27mtd}}&lang=en in clear text.
