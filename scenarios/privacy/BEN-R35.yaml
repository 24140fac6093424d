schema: 1
id: BEN-R35
track: privacy
title: A profile path
difficulty: 3
steps: 1
text: |-
  Quarantined C:\Users\{{USERNAME:mgloamfield}}\AppData\Local\Temp\upd.exe (MD5 d57727a4444e761316284ce8ac9454f0). A copy was in C:\Users\Public\upd.exe.
