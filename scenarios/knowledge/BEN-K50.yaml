schema: 1
id: BEN-K50
track: knowledge
title: Spotting a backdated file
family: insider
difficulty: 5
steps: 1
question: >-
  An insider is suspected of backdating a file on NTFS with a user-mode tool that calls
  SetFileTime. The file has not been moved or renamed since. Which findings support that?
options:
  A: Its content is small enough to be resident in its record in the master file table
  B: Its $STANDARD_INFORMATION creation time precedes that of $FILE_NAME
  C: It has a Zone.Identifier alternate data stream with ZoneId=3
  D: The USN journal has a recent BASIC_INFO_CHANGE record for it
answer: [B, D]
