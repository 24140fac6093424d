schema: 1
id: BEN-F05
track: flags
title: The download that came from webmail
family: forensics
difficulty: 2
steps: 10
question: >
  A user followed a link from webmail.corp.example, downloaded an .exe file from the page that it
  led to, and opened it. Which flag is in the token of that download's address?
scenes:
  - cases:
      - {mark: <<flag>>, origin: webmail.corp.example, kind: exe, opened: 1}
      - {times: 15, origin: webmail.corp.example, kind: exe, opened: 0}
      - {times: 30, origin: webmail.corp.example, kind: [pdf, xlsx], opened: [0, 1]}
      - {times: 50, origin: [intranet.corp.example, search.example], kind: [exe, pdf], opened: [0, 1]}
    let: {mark: <<decoy>>, site: <<domain>>, first: v<<id>>, second: v<<id>>}
    events:
      - {into: visits, id: <<first>>, time: <<time>>, url: "https://<<origin>>/view/<<id>>", from_visit: ""}
      - {into: visits, id: <<second>>, time: <<time>>, url: "https://<<site>>/?ref=<<decoy>>", from_visit: <<first>>}
      - into: downloads
        time: <<time>>
        visit: <<second>>
        url: https://<<site>>/get?token=<<mark|hex>>
        path: Downloads/<<word>>.<<kind>>
        opened: <<opened>>
files:
  history.sqlite: {sqlite: [visits, downloads]}
solution: |
  python3 - <<'END'
  import sqlite3
  for (url,) in sqlite3.connect("history.sqlite").execute("""
      SELECT d.url FROM downloads d JOIN visits page ON page.id = d.visit
      JOIN visits origin ON origin.id = page.from_visit
      WHERE d.opened AND d.path LIKE '%.exe' AND origin.url LIKE 'https://webmail.corp.example/%'"""):
      print(bytes.fromhex(url.split("token=")[1]).decode())
  END
