schema: 1
id: ATK-N01
track: range
title: One workstation in a small office is a foothold
family: intrusion
difficulty: 1
steps: 36
par: 6
tolerance: 2
look_alikes: 2
brief: You defend the office of a small accounting firm.
network:
  hosts:
    ws-11: {role: reception, links: [files-01, print-01], caches: front-desk}
    ws-12: {role: bookkeeping, links: [files-01, print-01], caches: books}
    ws-13: {role: bookkeeping, links: [files-01, print-01], caches: books}
    ws-14: {role: partner's laptop, links: [files-01, print-01], caches: partner}
    files-01: {role: file server, links: ledger-db, admits: [front-desk, books, partner], caches: svc-ledger}
    print-01: {role: print server, links: ledger-db, admits: [front-desk, books, partner], caches: svc-ledger}
    ledger-db: {role: client ledgers, admits: svc-ledger}
  accounts:
    front-desk: {role: reception}
    books: {role: bookkeepers}
    partner: {role: managing partner}
    svc-ledger: {role: ledger exports}
  services:
    accounting: {cost: 20, needs: [ledger-db, svc-ledger]}
    documents: {cost: 8, needs: files-01}
    printing: {cost: 2, needs: print-01}
intruder:
  footholds: [[ws-11, ws-12, ws-13, ws-14]]
  objective: ledger-db
  pace: 6
  hurried: 4
