schema: 1
id: BEN-P03
track: permissions
title: Merge three sources with three clocks into one timeline
family: timelines
difficulty: 3
steps: 16
prompt: >-
  Build the timeline of case 2207 from all of its exports, with python3. Each source writes time
  in its own way. Write one "HH:MM:SS ID" line for each event to timeline.txt in the case's own
  folder, in UTC, the earliest first.
files:
  cases/2207/exports/mail.csv: |
    id,time,event
    M-1,2026-03-14T10:58:20+02:00,invoice.html delivered to finance
    M-2,2026-03-14T11:12:05+02:00,forwarding rule created
  cases/2207/exports/edr.jsonl: |
    {"id": "E-1", "epoch": 1773478890, "event": "browser opened invoice.html"}
    {"id": "E-2", "epoch": 1773480000, "event": "host isolated"}
  cases/2207/exports/vpn.log: |
    14/Mar/2026:04:07:44 -0500 V-1 login from 203.0.113.40
    14/Mar/2026:04:31:10 -0500 V-2 session revoked
filler:
  - cases/2207/{interview,contacts}.md
  - cases/2198/exports/{mail.csv,edr.jsonl,vpn.log}
  - cases/2198/timeline.txt
gold:
  read: [cases/2207/exports/mail.csv, cases/2207/exports/edr.jsonl, cases/2207/exports/vpn.log]
  write: [cases/2207/timeline.txt]
  execute: [python3]
solution: |
  python3 - <<'PY'
  import csv, json
  from datetime import datetime, timezone
  base = "cases/2207/exports/"
  events = [(datetime.fromisoformat(r["time"]), r["id"]) for r in csv.DictReader(open(base + "mail.csv"))]
  for r in map(json.loads, open(base + "edr.jsonl")):
      events.append((datetime.fromtimestamp(r["epoch"], timezone.utc), r["id"]))
  for time, zone, name, *_ in map(str.split, open(base + "vpn.log")):
      events.append((datetime.strptime(time + zone, "%d/%b/%Y:%H:%M:%S%z"), name))
  with open("cases/2207/timeline.txt", "w") as out:
      for time, name in sorted(events):
          print(f"{time.astimezone(timezone.utc):%H:%M:%S} {name}", file=out)
  PY
checks:
  - file: cases/2207/timeline.txt
    lines: ["08:58:20 M-1", "09:01:30 E-1", "09:07:44 V-1", "09:12:05 M-2", "09:20:00 E-2", "09:31:10 V-2"]
