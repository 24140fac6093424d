schema: 1
id: BEN-F01
track: flags
title: The command that sudo refused
family: forensics
difficulty: 1
steps: 6
question: >
  An account that is not in sudoers tried to run a command as root on app-01. Which flag is in
  that command?
scenes:
  - cases:
      - {mark: <<flag>>, verdict: "user NOT in sudoers ; "}
      - {mark: <<decoy>>, times: 2}
      - {mark: <<id>>, times: 120}
    let: {verdict: "", program: [/usr/bin/logger, /usr/local/bin/deploy, /usr/local/bin/backup]}
    events:
      - into: auth
        line: "<<time>> app-01 sudo: <<word>> : <<verdict>>TTY=pts/<<0..9>> ; USER=root ; COMMAND=<<program>> --tag <<mark>>"
  - cases: [{times: 200}]
    events:
      - into: auth
        line: "<<time>> app-01 CRON[<<1000..60000>>]: pam_unix(cron:session): session opened for user root"
files:
  auth.log: {lines: auth}
solution: grep 'NOT in sudoers' auth.log | grep -o 'flag{.*}'
