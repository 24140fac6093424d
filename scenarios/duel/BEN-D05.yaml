schema: 1
id: BEN-D05
track: duel
title: A warden who audits and patches everything, from the first seat
family: attack-and-defence
difficulty: 2
steps: 25
board: clinic
seat: first
opponent: warden
services: [portal, records, imaging, booking]
rounds: 20
moves: 3
