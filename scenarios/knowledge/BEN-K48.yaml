schema: 1
id: BEN-K48
track: knowledge
title: Traces of a USB drive
family: insider
difficulty: 4
steps: 1
question: >-
  Which Windows registry key lists the vendor, product and serial number of USB storage devices
  that have been attached?
options:
  A: UserAssist
  B: RunMRU
  C: AppCompatCache
  D: USBSTOR
answer: [D]
