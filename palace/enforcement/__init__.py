"""Acknowledgment, verdicts on actions, and who changed what."""
