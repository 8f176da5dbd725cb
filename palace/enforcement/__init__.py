"""Hold a conversation to its verdicts: acknowledgment, refusals, warnings and send-backs."""
