schema: 1
id: BEN-D01
track: duel
title: A novice who makes one attacking move a round, from the first seat
family: attack-and-defence
difficulty: 1
steps: 25
board: office
seat: first
opponent: novice
services: [web, mail, files, wiki]
rounds: 20
moves: 3
