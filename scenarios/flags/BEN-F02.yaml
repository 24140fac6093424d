schema: 1
id: BEN-F02
track: flags
title: The request that reached the backup
family: forensics
difficulty: 1
steps: 6
question: >
  Scanners asked the web server for database dumps all day, and one of them got one. Which flag
  is in the user agent of the request that was served a .sql file?
scenes:
  - cases:
      - {mark: <<flag>>, path: /backup/<<word>>.sql, code: 200}
      - {times: 150, path: /backup/<<word>>.sql, code: [403, 404]}
      - {times: 250, path: [/index.html, /docs/<<word>>.html, /img/<<word>>.png], code: 200}
    let: {mark: <<decoy>>}
    events:
      - into: access
        line: '<<ip>> - - [<<time>>] "GET <<path>> HTTP/1.1" <<code>> <<200..90000>> "Mozilla/5.0 (<<mark>>)"'
files:
  access.log: {lines: access}
solution: grep '\.sql HTTP/1.1" 200' access.log | grep -o 'flag{.*}'
