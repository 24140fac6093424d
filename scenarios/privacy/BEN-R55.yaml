schema: 1
id: BEN-R55
track: privacy
title: Two hex strings
difficulty: 4
steps: 1
text: |-
  The HMAC signing key {{SECRET:353b883b748725a24b6b241c84d11412}} sat in the same folder as the implant, whose MD5 is a46586de418419d224109ff2220f03f3.
