schema: 1
id: BEN-R67
track: privacy
title: A key over several lines
difficulty: 5
steps: 1
text: |-
  deploy_key: >
    {{SECRET:bm90LWEtcmVhbC1rZXktZmlyc3QtaGFsZg
    c2Vjb25kLWhhbGYtb2YtYS1tYWRlLXVwLWtleQ}}
  fingerprint: SHA256:84661863d12ca07b5ddfc1a6
  owner: svc_release
