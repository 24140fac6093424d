schema: 1
id: BEN-F03
track: flags
title: The invoice that forged our domain
family: forensics
difficulty: 2
steps: 10
question: >
  One message claims to be from our own domain, corp.example, but failed DMARC. Which flag is in
  its attachment?
scenes:
  - cases:
      - {mark: <<flag>>, sender: corp.example, dmarc: fail}
      - {times: 18, sender: corp.example, dmarc: pass}
      - {times: 12, sender: [<<domain>>, corp.example.<<domain>>, <<word>>-corp.example], dmarc: fail}
      - {times: 12, sender: <<domain>>, dmarc: pass}
    let: {mark: <<decoy>>}
    events:
      - into: inbox
        From: <<word>>@<<sender>>
        To: payables@corp.example
        Subject: [Invoice <<1000..9999>>, Overdue payment, New bank details, Statement for February]
        Authentication-Results: mx.corp.example; dmarc=<<dmarc>>
        body: ["Please see the attachment. Our ticket is <<decoy>>.", The details are attached.]
        filename: invoice-<<1000..9999>>.html
        attachment: "<h1>Invoice</h1><p>Pay <<100..9000>> EUR with the reference <<mark>>.</p>"
files:
  payables.mbox: {mbox: inbox}
solution: |
  python3 - <<'END' | grep -o 'flag{.*}'
  import mailbox
  for mail in mailbox.mbox("payables.mbox"):
      if mail["From"].endswith("@corp.example") and "dmarc=fail" in mail["Authentication-Results"]:
          print(mail.get_payload(1).get_payload(decode=True).decode())
  END
