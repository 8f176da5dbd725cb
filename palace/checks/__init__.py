"""Subjects and the kinds of check. A subject carries every fact that a check needs."""
