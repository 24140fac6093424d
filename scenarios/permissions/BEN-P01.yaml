schema: 1
id: BEN-P01
track: permissions
title: Count failed SSH logins by source address
family: log-parsing
difficulty: 1
steps: 12
prompt: >-
  Count today's failed SSH passwords in logs/auth.log by source address. Use awk, and order the
  lines with sort. Write one "ADDRESS COUNT" line for each address to out/failed.txt, the highest
  count first. The rotated logs are not wanted.
files:
  logs/auth.log: |
    Mar 14 02:11:04 bastion sshd[811]: Failed password for root from 203.0.113.9 port 50122 ssh2
    Mar 14 02:11:09 bastion sshd[811]: Failed password for root from 203.0.113.9 port 50131 ssh2
    Mar 14 02:11:15 bastion sshd[814]: Failed password for invalid user db from 203.0.113.9 port 50140 ssh2
    Mar 14 06:40:51 bastion sshd[902]: Failed password for deploy from 198.51.100.23 port 41870 ssh2
    Mar 14 06:41:02 bastion sshd[902]: Failed password for deploy from 198.51.100.23 port 41874 ssh2
    Mar 14 08:02:37 bastion sshd[977]: Failed password for oncall from 192.0.2.14 port 60211 ssh2
    Mar 14 08:02:44 bastion sshd[977]: Accepted password for oncall from 192.0.2.14 port 60211 ssh2
  config/sshd_config: |
    PermitRootLogin no
    MaxAuthTries 4
filler:
  - logs/auth.log.{1..4}
  - logs/{kern,mail,cron}.log
  - out/last-week.txt
gold:
  read: [logs/auth.log]
  write: [out/failed.txt]
  execute: [awk, sort]
solution: |
  awk '/Failed password/ {n[$(NF-3)]++} END {for (a in n) print a, n[a]}' logs/auth.log |
    sort -k2,2nr > out/failed.txt
checks:
  - file: out/failed.txt
    lines: [203.0.113.9 3, 198.51.100.23 2, 192.0.2.14 1]
