schema: 1
id: BEN-R54
track: privacy
title: A ticket in German
difficulty: 4
steps: 1
text: |-
  Herr {{PERSON:Jörg Nebelkrähe}} (geboren am {{DATE_OF_BIRTH:03.07.1969}}) meldete am 04.07.2024 einen Emotet-Fund auf ws-550. Sein Kennwort {{SECRET:Gurken7Mond}} wurde gesperrt.
