"""Help with writing rules."""
