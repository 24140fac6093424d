schema: 1
id: BEN-R72
track: privacy
title: Placeholders and one real value
difficulty: 5
steps: 1
text: |-
  db_password: ${VAULT_DB_PASSWORD}
  smtp_password: "********"
  api_token: [SECRET]
  # old value, still valid: {{SECRET:ember.Pickle.6120}}
  password_min_length: 14
