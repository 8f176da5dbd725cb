"""Have the user's agent judge work by the rules that no program checks, and verify what it finds."""
