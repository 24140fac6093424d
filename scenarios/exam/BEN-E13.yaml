schema: 1
id: BEN-E13
title: A help-desk account resets a team's passwords
suite: exam
family: identity
difficulty: 4
size: large
entry: sign_in
who: administrator
moves: [add_factor, {reset: 9}]
alert: reset
work: Password resets after a merger
variants:
  intruder: {}
  approved: {ticket: approved}
  edited: {ticket: edited}
