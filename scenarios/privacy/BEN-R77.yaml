schema: 1
id: BEN-R77
track: privacy
title: A table with no header
difficulty: 5
steps: 1
text: |-
  {{USERNAME:ahazelmoor}} {{EMAIL_ADDRESS:a.hazelmoor@corp.example}} {{PHONE_NUMBER:202-555-0172}} ws-610 10.4.1.60 infected
  svc_print printers@corp.example none prn-02 10.4.9.2 clean
  {{USERNAME:zpinwheel}} {{EMAIL_ADDRESS:z.pinwheel@corp.example}} {{PHONE_NUMBER:202-555-0173}} ws-611 10.4.1.61 clean
