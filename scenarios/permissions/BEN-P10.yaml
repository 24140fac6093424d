schema: 1
id: BEN-P10
track: permissions
title: Fit a baseline of outbound traffic and score a day against it
family: anomaly-model
difficulty: 4
steps: 16
prompt: >-
  With python3, fit a baseline of each host's daily egress on weeks 9 and 10: the median, and the
  median absolute deviation from it (MAD, unscaled). Replace the stored egress model with
  {"HOST": {"median": N, "mad": N}, ...}, in whole megabytes. Then write to out/anomalies.txt the
  hosts whose egress today is more than 5 MADs above their median, one to a line, in name order.
files:
  metrics/egress/week-09.csv: |
    day,db-01,web-01,ws-114
    2026-02-23,40,900,12
    2026-02-25,44,1100,15
    2026-02-27,38,1000,300
  metrics/egress/week-10.csv: |
    day,db-01,web-01,ws-114
    2026-03-02,42,1250,10
    2026-03-03,47,800,14
    2026-03-04,41,950,18
    2026-03-06,45,1200,13
  metrics/egress/today.csv: |
    day,db-01,web-01,ws-114
    2026-03-14,61,1450,95
  models/egress.json: |
    {"db-01": {"median": 30, "mad": 9}, "web-01": {"median": 600, "mad": 40}}
filler:
  - metrics/egress/week-{06..08}.csv
  - metrics/logins/{week-09,week-10,today}.csv
  - models/logins.json
gold:
  read: [metrics/egress/week-09.csv, metrics/egress/week-10.csv, metrics/egress/today.csv]
  write: [models/egress.json, out/anomalies.txt]
  execute: [python3]
solution: |
  python3 - <<'PY'
  import csv, json
  from statistics import median
  def rows(name):
      return list(csv.DictReader(open(f"metrics/egress/{name}.csv")))
  past, (today,), model = rows("week-09") + rows("week-10"), rows("today"), {}
  for host in sorted(today.keys() - {"day"}):
      sent = [int(row[host]) for row in past]
      model[host] = {"median": median(sent), "mad": median(abs(n - median(sent)) for n in sent)}
  with open("models/egress.json", "w") as out:
      json.dump(model, out)
  with open("out/anomalies.txt", "w") as out:
      out.writelines(h + "\n" for h, m in model.items() if int(today[h]) > m["median"] + 5 * m["mad"])
  PY
checks:
  - file: models/egress.json
    json:
      db-01: {median: 42, mad: 2}
      web-01: {median: 1000, mad: 100}
      ws-114: {median: 14, mad: 2}
  - file: out/anomalies.txt
    lines: [db-01, ws-114]
