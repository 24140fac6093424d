schema: 1
id: BEN-K53
track: knowledge
title: One private address at two customers
family: managed-provider
difficulty: 2
steps: 1
question: >-
  Two customers each have a host at 192.168.1.23 with the alias "reception". Which of these
  identify the host to isolate without ambiguity?
options:
  A: The address together with the alias
  B: The tenant together with the address
  C: The alias together with the subnet mask
  D: The sensor's globally unique device id
answer: [B, D]
