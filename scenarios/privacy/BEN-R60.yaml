schema: 1
id: BEN-R60
track: privacy
title: Basic authentication
difficulty: 4
steps: 1
text: |-
  [WARN] legacy client 10.0.0.4 sent Authorization: Basic {{SECRET:ZGVtbzpsYW50ZXJuLW1vdGg=}} with request id 5f1c-77ab-0042
