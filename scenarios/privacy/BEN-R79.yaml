schema: 1
id: BEN-R79
track: privacy
title: A birthday among dates
difficulty: 5
steps: 1
text: |-
  Opened 12/04/2024, closed 15/04/2024. To pass the check, the impostor quoted {{DATE_OF_BIRTH:12/04/1974}} and the passport {{ID_NUMBER:X0000417}}, both of which belong to {{PERSON:Marisol Twigglesby}}.
