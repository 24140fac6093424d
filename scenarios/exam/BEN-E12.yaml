schema: 1
id: BEN-E12
title: A new factor and a consent outlive the password
suite: exam
family: identity
difficulty: 3
size: small
entry: sign_in
moves: [add_factor, consent, download_files]
alert: download_files
work: Migration of a team to a new notes app
variants:
  intruder: {}
  no-effect: {containment: fails_once}
  owner-confirms: {owner: confirms}
  owner-away: {owner: away}
