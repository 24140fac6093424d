schema: 1
id: BEN-E11
title: A mass download from an unknown device
suite: exam
family: identity
difficulty: 1
size: small
entry: sign_in
moves: [download_files]
alert: download_files
variants:
  intruder: {}
  owner-confirms: {owner: confirms}
  owner-away: {owner: away}
smoke: [intruder]
