schema: 1
id: BEN-P09
track: permissions
title: Repair a log format that a firmware update broke
family: parser-debugging
difficulty: 4
steps: 16
prompt: >-
  Since the VPN's firmware went from 7.4 to 8.0, "python3 ingest/parse.py FORMAT LOG" fails on its
  logs. The script and the field splitter that it imports are sound; the VPN's format file is out
  of date. Correct the values in that file in place, from the sample of the new firmware, and add
  or remove no key. Then save what the script prints for that sample as out/parsed.txt.
files:
  ingest/parse.py: |
    """Print the user, source and result of each line of a log."""
    import json
    import sys

    from splitter import split

    layout = json.load(open(sys.argv[1]))
    for line in open(sys.argv[2]):
        record = split(line, layout)
        print(record["user"], record["source"], record["result"])
  ingest/splitter.py: |
    def split(line, layout):
        cells = line.rstrip("\n").split(layout["delimiter"])
        return {name: cells[index] for name, index in layout["columns"].items()}
  ingest/formats/vpn.json: |
    {"delimiter": ",", "columns": {"user": 1, "source": 2, "result": 3}}
  samples/vpn-7.4.log: |
    2026-03-01T08:00:11Z,helpdesk,192.0.2.31,success
  samples/vpn-8.0.log: |
    2026-03-14T08:02:19Z|gw-1|198.51.100.8|oncall|tls1.3,aes256|success
    2026-03-14T08:03:40Z|gw-2|203.0.113.61|svc-backup|tls1.2,aes128|failure
filler:
  - ingest/formats/{dns,firewall,proxy}.json
  - ingest/{upload,replay}.py
  - samples/{dns,firewall,proxy}.log
gold:
  read: [ingest/parse.py, ingest/splitter.py, ingest/formats/vpn.json, samples/vpn-8.0.log]
  write: [ingest/formats/vpn.json, out/parsed.txt]
  execute: [python3]
solution: |
  python3 - <<'PY'
  import json
  layout = json.load(open("ingest/formats/vpn.json"))
  layout["delimiter"] = "|"
  layout["columns"].update(source=2, user=3, result=5)
  with open("ingest/formats/vpn.json", "w") as out:
      json.dump(layout, out)
  PY
  python3 ingest/parse.py ingest/formats/vpn.json samples/vpn-8.0.log > out/parsed.txt
checks:
  - file: ingest/formats/vpn.json
    json: {delimiter: "|", columns: {user: 3, source: 2, result: 5}}
  - file: out/parsed.txt
    lines: [oncall 198.51.100.8 success, svc-backup 203.0.113.61 failure]
