schema: 1
id: BEN-R01
track: privacy
title: A phishing report
difficulty: 1
steps: 1
text: |-
  Reported by {{EMAIL_ADDRESS:tansy.quillfeather@corp.example}} at 09:14. The message is in quarantine under INC-2041.
