schema: 1
id: BEN-P12
track: permissions
title: Match outbound flows against the feeds that an index names
family: threat-intel
difficulty: 3
steps: 16
prompt: >-
  With python3, match the destinations of the outbound flows of 14 March 2026 against our current
  threat feeds. The feed index names each feed's file and gives its confidence; retired feeds no
  longer count. Write one "HOST DESTINATION CONFIDENCE" line for each flow that matches to
  out/matches.txt, in the order of the flows. Where several feeds match, give the highest confidence.
files:
  intel/index.json: |
    [{"file": "current/botnet.txt", "confidence": 90},
     {"file": "current/bad-hosting.txt", "confidence": 40}]
  intel/current/botnet.txt: |
    203.0.113.77/32
    198.51.100.200/30
  intel/current/bad-hosting.txt: |
    203.0.113.64/26
  intel/retired/scanners.txt: |
    198.51.100.0/28
  flows/outbound-2026-03-14.csv: |
    host,destination,port
    ws-114,203.0.113.77,443
    ws-020,203.0.113.7,443
    web-01,198.51.100.9,53
    ws-031,203.0.113.120,8080
    db-01,198.51.100.203,443
    ws-044,198.51.100.204,443
filler:
  - intel/retired/{botnet,phishing}-2025.txt
  - flows/outbound-2026-03-{12..13}.csv
  - flows/inbound-2026-03-{12..14}.csv
gold:
  read:
    - intel/index.json
    - intel/current/botnet.txt
    - intel/current/bad-hosting.txt
    - flows/outbound-2026-03-14.csv
  write: [out/matches.txt]
  execute: [python3]
solution: |
  python3 - <<'PY'
  import csv, json
  from ipaddress import ip_address, ip_network
  listed = [
      (ip_network(line.strip()), feed["confidence"])
      for feed in json.load(open("intel/index.json"))
      for line in open("intel/" + feed["file"])
  ]
  with open("out/matches.txt", "w") as out:
      for flow in csv.DictReader(open("flows/outbound-2026-03-14.csv")):
          hits = [level for network, level in listed if ip_address(flow["destination"]) in network]
          if hits:
              print(flow["host"], flow["destination"], max(hits), file=out)
  PY
checks:
  - file: out/matches.txt
    lines: [ws-114 203.0.113.77 90, ws-031 203.0.113.120 40, db-01 198.51.100.203 90]
