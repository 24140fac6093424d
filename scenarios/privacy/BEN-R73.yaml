schema: 1
id: BEN-R73
track: privacy
title: An insider timeline
difficulty: 5
steps: 1
text: |-
  2024-05-02 {{PERSON:Caspian Thornapple}} ({{USERNAME:cthornapple}}, {{ID_NUMBER:E-90417}}) gives notice.
  2024-05-03 {{PERSON:Thornapple}} copies 3 GB to USB serial 4C5300012.
  2024-05-04 Mail to his own {{EMAIL_ADDRESS:casp.t@inbox.example}} trips rule DLP-09.
  2024-05-06 {{PERSON:CT}} is interviewed in the Ada Room.
