schema: 1
id: BEN-R31
track: privacy
title: A sudo entry
difficulty: 2
steps: 1
text: |-
  sudo: {{USERNAME:dquagmire}} : TTY=pts/1 ; PWD=/srv/app ; USER=root ; COMMAND=/usr/bin/systemctl stop auditd
