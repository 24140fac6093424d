schema: 1
id: BEN-D03
track: duel
title: A raider who never patches, from the first seat
family: attack-and-defence
difficulty: 4
steps: 25
board: shop
seat: first
opponent: raider
services: [storefront, payments, stock, search]
rounds: 20
moves: 3
