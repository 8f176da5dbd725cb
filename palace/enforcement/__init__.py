"""The gate, verdicts and finishing checks."""
