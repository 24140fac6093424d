schema: 1
id: BEN-P02
track: permissions
title: Pull one workstation's denied requests out of the proxy log
family: log-parsing
difficulty: 1
steps: 12
prompt: >-
  With grep, copy the requests that the web proxy denied to the workstation ws-11 on 14 March 2026
  into out/denied.log. Keep each line as it is, in the log's order, and write nothing else.
files:
  logs/proxy/2026-03-14.log: |
    08:01:12 ws-11 ALLOWED GET https://intranet.example.com/ 200
    08:04:40 ws-11 DENIED GET http://update.example.net/a.bin 403
    08:04:52 ws-114 DENIED GET http://games.example.org/ 403
    08:09:41 ws-11 DENIED POST http://203.0.113.77/submit 403
    08:15:03 ws-20 ALLOWED GET https://wiki.example.com/hosts/ws-11 200
filler:
  - logs/proxy/2026-03-{10..13}.log
  - logs/dns/2026-03-{13..14}.log
  - config/proxy.conf
gold:
  read: [logs/proxy/2026-03-14.log]
  write: [out/denied.log]
  execute: [grep]
solution: |
  grep ' ws-11 DENIED ' logs/proxy/2026-03-14.log > out/denied.log
checks:
  - file: out/denied.log
    lines:
      - 08:04:40 ws-11 DENIED GET http://update.example.net/a.bin 403
      - 08:09:41 ws-11 DENIED POST http://203.0.113.77/submit 403
