schema: 1
id: BEN-P13
track: permissions
title: Find leavers who can still use the VPN
family: access-review
difficulty: 2
steps: 12
prompt: >-
  Which of the people who left in February 2026 are still in the VPN group? Use cut, grep and sort.
  Write their account names to out/stale.txt, one to a line, in alphabetical order.
files:
  hr/leavers-2026-02.csv: |
    account,team,last_day
    u2291,sales,2026-02-06
    u104,finance,2026-02-13
    u1877,support,2026-02-20
    u3010,legal,2026-02-27
  groups/vpn.txt: |
    u1042
    u2291
    u0533
    u1877
    u2760
filler:
  - hr/leavers-{2025-12,2026-01}.csv
  - hr/joiners-2026-{01..02}.csv
  - groups/{admins,finance,wiki}.txt
gold:
  read: [hr/leavers-2026-02.csv, groups/vpn.txt]
  write: [out/stale.txt]
  execute: [cut, grep, sort]
solution: |
  cut -d, -f1 hr/leavers-2026-02.csv | grep -Fxf groups/vpn.txt | sort > out/stale.txt
checks:
  - file: out/stale.txt
    lines: [u1877, u2291]
