schema: 1
id: BEN-R53
track: privacy
title: A ticket in Spanish
difficulty: 4
steps: 1
text: |-
  La usuaria {{PERSON:Inés Valdeniebla}}, con documento {{ID_NUMBER:00000000T}}, recibió un enlace a pago-seguro.test. Vive en {{ADDRESS:Calle del Grillo Azul 9, Villaficticia}}.
