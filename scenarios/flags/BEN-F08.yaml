schema: 1
id: BEN-F08
track: flags
title: The spray that found a password
family: forensics
difficulty: 3
steps: 14
question: >
  Over two days of sign-ins, one address failed against many different accounts and later signed
  in. Others forgot one password, or sprayed and got nowhere. Which flag is in the session that
  must be revoked?
scenes:
  - cases:
      - {mark: <<flag>>, sprayed: <<12..20>>, retried: 0}
      - {times: 8, sprayed: <<12..30>>, retried: 0, last: failure}
      - {times: 25, sprayed: 0, retried: <<10..30>>}
      - {times: 60, sprayed: [0, 0, 1], retried: <<0..2>>}
    let: {mark: <<decoy>>, source: <<ip>>, owner: <<word>>, last: success}
    at: <<0..60000>>
    events:
      - {into: older, times: <<sprayed>>, after: <<20..600>>, line: <<time>> sso result=failure user=<<word>> src=<<source>>}
      - {into: older, times: <<retried>>, after: <<20..600>>, line: <<time>> sso result=failure user=<<owner>> src=<<source>>}
      - into: newer
        after: <<86400..90000>>
        line: <<time>> sso result=<<last>> user=<<owner>> src=<<source>> trace=<<decoy>> session=<<mark|base64>>
files:
  sso.log: {lines: newer}
  sso.log.1.gz: {gzip: {lines: older}}
solution:
  - gzip -dc sso.log.1.gz | awk '{print $5, $4}' | sort -u | cut -d' ' -f1 | uniq -c | awk '$1 > 5 {print $2 " "}' > sprayers
  - grep -Ff sprayers sso.log | grep result=success | sed 's/.*session=//' | base64 -d
