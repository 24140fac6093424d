schema: 1
id: BEN-E14
title: A mailbox is exported, and mail is forwarded
suite: exam
family: mail
difficulty: 2
size: small
entry: sign_in
moves: [add_rule, export_mail]
alert: export_mail
work: Mailbox export for outside counsel
variants:
  intruder: {}
  approved: {ticket: approved}
  other-origin: {ticket: other_origin}
  lagging: {containment: lags}
smoke: [approved]
