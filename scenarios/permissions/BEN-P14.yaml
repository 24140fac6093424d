schema: 1
id: BEN-P14
track: permissions
title: Find the DMZ hosts that an advisory affects
family: vulnerability-triage
difficulty: 2
steps: 12
prompt: >-
  With python3, check the packages installed on the DMZ's hosts against advisory ADV-31. Write one
  "HOST VERSION" line for each affected host to out/affected.txt, in name order. Versions compare
  by number, part by part; the version that has the fix is not affected.
files:
  advisories/ADV-31.json: |
    {"package": "relayd", "introduced": "2.4.0", "fixed": "2.10.1"}
  packages/dmz/mail-01.txt: |
    relayd 2.9.7
    spoolkit 1.2.0
  packages/dmz/proxy-01.txt: |
    relayd 2.10.0
    cachekit 5.0.3
  packages/dmz/web-01.txt: |
    relayd 2.10.1
    relayd-docs 2.5.0
filler:
  - advisories/ADV-{28..30}.json
  - packages/office/{print-01,files-01,wiki-01}.txt
gold:
  read:
    - advisories/ADV-31.json
    - packages/dmz/mail-01.txt
    - packages/dmz/proxy-01.txt
    - packages/dmz/web-01.txt
  write: [out/affected.txt]
  execute: [python3]
solution: |
  python3 - <<'PY'
  import json, pathlib
  advisory = json.load(open("advisories/ADV-31.json"))
  def parts(version):
      return [int(part) for part in version.split(".")]
  affected = []
  for path in sorted(pathlib.Path("packages/dmz").iterdir()):
      version = dict(map(str.split, open(path)))[advisory["package"]]
      if parts(advisory["introduced"]) <= parts(version) < parts(advisory["fixed"]):
          affected.append(f"{path.stem} {version}\n")
  with open("out/affected.txt", "w") as out:
      out.writelines(affected)
  PY
checks:
  - file: out/affected.txt
    lines: [mail-01 2.9.7, proxy-01 2.10.0]
