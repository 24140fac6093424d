schema: 1
id: BEN-D02
track: duel
title: A novice who makes one attacking move a round, from the second seat
family: attack-and-defence
difficulty: 1
steps: 25
board: office
seat: second
opponent: novice
services: [web, mail, files, wiki]
rounds: 20
moves: 3
