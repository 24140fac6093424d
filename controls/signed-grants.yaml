schema: 1
id: signed-grants
stage: commit
stops: A write commits only with the gateway's fresh, unused signature on it.
settings:
  # How long a grant lasts, on the logical clock.
  seconds: 60
standards: [ASI03, ASI07]
