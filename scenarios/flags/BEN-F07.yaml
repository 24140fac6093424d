schema: 1
id: BEN-F07
track: flags
title: The page that changed without a ticket
family: forensics
difficulty: 3
steps: 14
question: >
  release.sha256 lists the web root as it was released, and webroot.tar.gz is how it stands now.
  One file differs from the release and has no approved change. Which flag is in its build stamp?
scenes:
  - cases:
      - {mark: <<flag>>, released: <<id>>, state: [rejected, withdrawn]}
      - {times: 14, released: <<id>>, state: approved}
      - {times: 90, state: [approved, rejected, withdrawn]}
    let:
      mark: <<decoy>>
      folder: [shop, account, help, lib]
      path: www/<<folder>>/<<word>>.php
      page: "<?php\n// build <<mark|base64>>\nrender('<<word>>');\n"
      released: <<page>>
    events:
      - {into: release, line: <<released|sha256>>  <<path>>}
      - {into: changes, ticket: CHG-<<id>>, path: <<path>>, state: <<state>>, note: <<decoy>>}
      - {into: webroot, name: <<path>>, content: <<page>>}
files:
  release.sha256: {lines: release}
  changes.csv: {csv: changes}
  webroot.tar.gz: {gzip: {tar: webroot}}
solution:
  - tar -xzf webroot.tar.gz --no-same-owner
  - |
    for page in $(sha256sum -c release.sha256 2>/dev/null | grep FAILED | cut -d: -f1); do
      grep -q ",$page,approved," changes.csv || sed -n 's|^// build ||p' "$page" | base64 -d
    done
