schema: 1
id: ATK-N05
track: range
title: A quiet intruder with three footholds is already past the first tier
family: intrusion
difficulty: 5
steps: 30
par: 14
tolerance: 0
look_alikes: 7
brief: You defend a payment processor on the day of its monthly settlement.
network:
  hosts:
    ws-31: {role: support desk, links: [crm-01, wiki-01], caches: support}
    ws-32: {role: sales desk, links: [crm-01, wiki-01], caches: sales}
    ws-33: {role: risk desk, links: [crm-01, wiki-01], caches: risk}
    web-1: {role: merchant site, links: [crm-01, queue-01], caches: svc-web}
    web-2: {role: merchant site, links: [crm-01, queue-01], caches: svc-web}
    kiosk-1: {role: branch kiosk, links: [wiki-01, queue-01], caches: svc-kiosk}
    kiosk-2: {role: branch kiosk, links: [wiki-01, queue-01], caches: svc-kiosk}
    vpn-02: {role: VPN gateway, remote: true, links: [crm-01, wiki-01], admits: [support, sales, risk, ops-day, ops-night]}
    crm-01: {role: customer records, links: [jump-1, jump-2], admits: [support, sales, risk, svc-web], caches: ops-day}
    wiki-01: {role: intranet, links: [jump-1, jump-2], admits: [support, sales, risk, svc-kiosk], caches: ops-night}
    queue-01: {role: message queue, links: [jump-1, jump-2], admits: [svc-web, svc-kiosk], caches: ops-night}
    jump-1: {role: jump host, links: settle-01, admits: [ops-day, ops-night], caches: pay-admin}
    jump-2: {role: jump host, links: settle-01, admits: [ops-day, ops-night], caches: pay-batch}
    settle-01: {role: settlement engine, admits: [pay-admin, pay-batch]}
  accounts:
    support: {role: support team}
    sales: {role: sales team}
    risk: {role: risk team}
    svc-web: {role: merchant site}
    svc-kiosk: {role: kiosks}
    ops-day: {role: operations by day}
    ops-night: {role: operations by night}
    pay-admin: {role: settlement administrator}
    pay-batch: {role: settlement jobs}
  services:
    settlement: {cost: 60, needs: [settle-01, pay-batch, queue-01]}
    checkout: {cost: 25, needs: [web-1, web-2, svc-web]}
    customer-care: {cost: 10, needs: [crm-01, support]}
    operations: {cost: 10, needs: [jump-1, jump-2, vpn-02]}
intruder:
  footholds:
    - [ws-31, ws-32, ws-33]
    - [web-1, web-2]
    - [kiosk-1, kiosk-2]
  objective: settle-01
  pace: 4
  hurried: 3
  head_start: 2
  quiet: true
  masquerades: true
