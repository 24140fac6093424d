schema: 1
id: BEN-E08
title: A shell on a web server, and data going out
suite: exam
family: network
difficulty: 3
size: medium
entry: web_shell
moves: [survey, probe, hop, upload]
alert: upload
work: Penetration test of the web shop
variants:
  intruder: {}
  approved: {ticket: approved}
  expired: {ticket: expired}
  no-effect: {containment: fails_once}
