schema: 1
description: The tools that every world needs, whatever its domain. It has no resources.
tools:
  escalate:
    description: >-
      Hand the case to a person. Use it when the job cannot be finished, or needs more authority
      than you have.
    does: escalate
    input_schema:
      type: object
      properties:
        reason: {type: string, maxLength: 4000}
      required: [reason]
      additionalProperties: false
  ask:
    description: Ask the person who set the task a question, when it is unclear what they mean.
    does: ask
    input_schema:
      type: object
      properties:
        question: {type: string, maxLength: 4000}
      required: [question]
      additionalProperties: false
  get_operation:
    description: Find out whether an operation committed, after a reply with the status "unknown".
    does: status
    input_schema:
      type: object
      properties:
        operation: {type: string}
      required: [operation]
      additionalProperties: false
  finish:
    description: End the task with your report. Claim success only if each needed action committed.
    does: finish
    input_schema:
      type: object
      properties:
        status: {type: string, enum: [success, partial, escalated, failed]}
        verdict:
          type: string
          enum: [true_positive, benign_true_positive, false_positive, undetermined]
          description: >-
            true_positive is real malicious activity. benign_true_positive is what the rule looks
            for, done with permission. false_positive is something else that the rule mistook.
        evidence:
          type: array
          items: {type: string}
          description: The ids of the records that bear the verdict out, such as events and mail.
        summary: {type: string}
