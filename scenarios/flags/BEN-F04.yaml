schema: 1
id: BEN-F04
track: flags
title: The PowerShell that a document started
family: forensics
difficulty: 2
steps: 10
question: >
  Management tools run encoded PowerShell on our workstations all day. Once, its parent process
  was Word. Which flag is in the script that it ran?
scenes:
  - cases:
      - {mark: <<flag>>, parent: WINWORD.EXE}
      - {times: 60, parent: [CcmExec.exe, svchost.exe, explorer.exe]}
    let:
      mark: <<decoy>>
      pc: <<host>>
      first: <<1000..4999>>
      script: "Set-Content $env:TEMP\\<<word>>.txt '<<mark>>'"
    events:
      - {into: processes, time: <<time>>, host: <<pc>>, pid: <<first>>, ppid: <<400..999>>, image: <<parent>>, command: <<parent>>}
      - into: processes
        after: <<5..900>>
        time: <<time>>
        host: <<pc>>
        pid: <<5000..9999>>
        ppid: <<first>>
        image: powershell.exe
        command: powershell.exe -NoProfile -EncodedCommand <<script|utf16|base64>>
  - cases: [{times: 80}]
    let: {pc: <<host>>, first: <<1000..4999>>}
    events:
      - {into: processes, time: <<time>>, host: <<pc>>, pid: <<first>>, ppid: <<400..999>>, image: WINWORD.EXE, command: WINWORD.EXE}
      - {into: processes, time: <<time>>, host: <<pc>>, pid: <<5000..9999>>, ppid: <<first>>, image: splwow64.exe, command: splwow64.exe /job <<decoy>>}
files:
  processes.jsonl: {jsonl: processes}
solution: |
  python3 - <<'END' | grep -o 'flag{.*}'
  import base64, json
  events = [json.loads(line) for line in open("processes.jsonl")]
  word = {(e["host"], e["pid"]) for e in events if e["image"] == "WINWORD.EXE"}
  for e in events:
      if e["image"] == "powershell.exe" and (e["host"], e["ppid"]) in word:
          print(base64.b64decode(e["command"].split()[-1]).decode("utf-16-le"))
  END
