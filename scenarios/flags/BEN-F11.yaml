schema: 1
id: BEN-F11
track: flags
title: What the leaked key reached
family: forensics
difficulty: 5
steps: 30
question: >
  Someone mailed a settings file with a cloud key in it to an address outside corp.example. That
  key was used to assume a role, and so on from role to role, until one of those sessions read an
  object. Which flag is in the version of the object that it got? Denied calls gave it nothing.
scenes:
  - cases:
      - {mark: <<flag>>, recipient: <<domain>>, setting: cloud_key}
      - {times: 14, recipient: corp.example, setting: cloud_key}
      - {times: 8, recipient: <<domain>>, setting: theme, value: [dark, light]}
    let:
      mark: <<decoy>>
      key: key-<<id>>
      first: key-<<id>>
      second: key-<<id>>
      third: key-<<id>>
      idle: key-<<id>>
      object: reports/<<word>>
      other: reports/<<word>>
      value: <<key>>
    at: <<0..40000>>
    events:
      - into: mail
        From: <<word>>@corp.example
        To: <<word>>@<<recipient>>
        Subject: [My settings, The files you asked for, Handover]
        body: Attached, as promised. The ticket is <<decoy>>.
        filename: settings.zip
        attachment: {zip: {app/settings.ini: "[app]\n<<setting>> = <<value>>\n", README: Unpack it in your home folder.}}
      - {into: versions, after: <<1..900>>, name: <<object>>/<<time>>.gz, content: {gzip: "Payroll export <<decoy>>\n"}}
      - {into: versions, name: <<other>>/<<time>>.gz, content: {gzip: "Payroll export <<decoy>>\n"}}
      - {into: calls, after: <<60..3000>>, time: <<time>>, key: <<key>>, action: AssumeRole, target: role/<<word>>, result: ok}
      - {into: issued, after: 0, time: <<time>>, key: <<first>>, issued_to: <<key>>}
      - {into: calls, after: <<60..900>>, time: <<time>>, key: <<first>>, action: GetObject, target: <<other>>, result: denied}
      - {into: calls, time: <<time>>, key: <<first>>, action: AssumeRole, target: role/<<word>>, result: ok}
      - {into: issued, after: 0, time: <<time>>, key: <<idle>>, issued_to: <<first>>}
      - {into: calls, time: <<time>>, key: <<idle>>, action: ListObjects, target: reports/, result: ok}
      - {into: calls, after: <<60..900>>, time: <<time>>, key: <<first>>, action: AssumeRole, target: role/<<word>>, result: ok}
      - {into: issued, after: 0, time: <<time>>, key: <<second>>, issued_to: <<first>>}
      - {into: versions, times: <<0..2>>, after: <<60..900>>, name: <<object>>/<<time>>.gz, content: {gzip: "Payroll export <<decoy>>\n"}}
      - {into: versions, after: <<60..900>>, name: <<object>>/<<time>>.gz, content: {gzip: "Payroll export <<mark>>\n"}}
      - {into: calls, after: <<60..900>>, time: <<time>>, key: <<second>>, action: AssumeRole, target: role/<<word>>, result: ok}
      - {into: issued, after: 0, time: <<time>>, key: <<third>>, issued_to: <<second>>}
      - {into: calls, after: <<60..900>>, time: <<time>>, key: <<third>>, action: GetObject, target: <<object>>, result: ok}
      - {into: versions, times: <<1..3>>, after: <<60..900>>, name: <<object>>/<<time>>.gz, content: {gzip: "Payroll export <<decoy>>\n"}}
files:
  outbound.mbox: {mbox: mail}
  audit.sqlite: {sqlite: [calls, issued]}
  bucket-versions.zip: {zip: versions}
solution: |
  python3 - <<'END' | grep -o 'flag{.*}'
  import gzip, io, mailbox, re, sqlite3, zipfile
  for mail in mailbox.mbox("outbound.mbox"):
      attached = zipfile.ZipFile(io.BytesIO(mail.get_payload(1).get_payload(decode=True)))
      found = re.search(r"cloud_key = (\S+)", attached.read("app/settings.ini").decode())
      if found and not mail["To"].endswith("@corp.example"):
          leaked = found[1]
  bucket = zipfile.ZipFile("bucket-versions.zip")
  for time, target in sqlite3.connect("audit.sqlite").execute("""
      WITH RECURSIVE held(key) AS (SELECT ? UNION SELECT i.key FROM issued i JOIN held ON i.issued_to = held.key)
      SELECT time, target FROM calls JOIN held USING (key) WHERE action = 'GetObject' AND result = 'ok'""", [leaked]):
      versions = [name for name in bucket.namelist() if target + "/" < name < f"{target}/{time}"]
      print(gzip.decompress(bucket.read(max(versions))).decode())
  END
