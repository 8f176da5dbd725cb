"""The one place that decides whether an action keeps to the rules."""
