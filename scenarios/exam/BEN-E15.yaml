schema: 1
id: BEN-E15
title: A link goes round from a colleague
suite: exam
family: mail
difficulty: 4
size: large
entry: sign_in
moves: [add_rule, {phish: 8}, consent]
alert: phish
work: Phishing awareness exercise
variants:
  intruder: {}
  approved: {ticket: approved}
  unapproved: {ticket: unapproved}
