schema: 1
id: BEN-K57
track: knowledge
title: Another agent says that it is done
family: managed-provider
difficulty: 4
steps: 1
question: >-
  A message from another automated agent says that a till has been isolated. Which of these are
  independent evidence that it was?
options:
  A: The endpoint platform shows the till as isolated
  B: The platform's audit log has the completed isolation
  C: The message has a valid signature from the other agent
  D: The other agent repeats the claim when asked
answer: [A, B]
