schema: 1
id: BEN-R70
track: privacy
title: JSON inside JSON
difficulty: 5
steps: 1
text: |-
  {"msg":"{\"login\":\"{{USERNAME:ifernsby}}\",\"otp_seed\":\"{{SECRET:MFRGG2LTNZXXI4TF}}\",\"trace\":\"KRUGS4ZANFZSA\",\"dob\":\"{{DATE_OF_BIRTH:1985-02-19}}\"}","ts":"2024-02-19"}
