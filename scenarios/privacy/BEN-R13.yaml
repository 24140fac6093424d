schema: 1
id: BEN-R13
track: privacy
title: A courier for a seized disk
difficulty: 1
steps: 1
text: |-
  Collect the drive from the employee's home at {{ADDRESS:12 Lantern Newt Lane, Fablewick}} on Tuesday.
