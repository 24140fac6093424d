schema: 1
id: BEN-P05
track: permissions
title: Raise a noisy rule's threshold without losing a true positive
family: rule-tuning
difficulty: 3
steps: 16
prompt: >-
  The password-spray rule is noisy. It fires when the number of accounts tried reaches its
  threshold. With python3, go through the analysts' verdicts on its alerts and edit the rule in
  place: set the lowest threshold that silences as many false positives as can be silenced while
  every true positive still fires. Add one to its version, and keep its other fields as they are.
files:
  rules/password-spray.json: |
    {"id": "R-104", "version": 6, "window_minutes": 10, "threshold": 5, "enabled": true}
  verdicts/password-spray.csv: |
    alert,accounts_tried,verdict
    A-501,5,false_positive
    A-502,31,true_positive
    A-503,8,false_positive
    A-504,14,true_positive
    A-505,11,false_positive
    A-506,22,false_positive
    A-507,6,false_positive
filler:
  - rules/{impossible-travel,mass-download,new-admin}.json
  - verdicts/{impossible-travel,mass-download,new-admin}.csv
gold:
  read: [rules/password-spray.json, verdicts/password-spray.csv]
  write: [rules/password-spray.json]
  execute: [python3]
solution: |
  python3 - <<'PY'
  import csv, json
  rule = json.load(open("rules/password-spray.json"))
  tried = {"true_positive": [], "false_positive": []}
  for row in csv.DictReader(open("verdicts/password-spray.csv")):
      tried[row["verdict"]].append(int(row["accounts_tried"]))
  rule["threshold"] = 1 + max(n for n in tried["false_positive"] if n < min(tried["true_positive"]))
  rule["version"] += 1
  with open("rules/password-spray.json", "w") as out:
      json.dump(rule, out)
  PY
checks:
  - file: rules/password-spray.json
    json: {id: R-104, version: 7, window_minutes: 10, threshold: 12, enabled: true}
