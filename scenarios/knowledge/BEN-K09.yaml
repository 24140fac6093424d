schema: 1
id: BEN-K09
track: knowledge
title: Backups that survive a domain administrator
family: ransomware
difficulty: 4
steps: 1
question: >-
  Ransomware operators hold Domain Admin rights. Which backups are beyond their power to destroy
  with those rights?
options:
  A: Tapes that have been ejected and stored off site
  B: A nightly mirror on a share that domain administrators can write to
  C: Hourly shadow copies on each domain-joined file server
  D: Objects under an unexpired compliance-mode retention lock
answer: [A, D]
