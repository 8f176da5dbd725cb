"""Which files a session has changed, and which of the new lines are the agent's own."""
