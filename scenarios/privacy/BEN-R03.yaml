schema: 1
id: BEN-R03
track: privacy
title: A password in a debug log
difficulty: 1
steps: 1
text: |-
  DEBUG ldap bind host=dc-01 password={{SECRET:Marmot-Kettle-41}} result=49
