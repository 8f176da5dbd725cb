"""Subjects and check kinds. Pure: a subject carries every fact that a check needs."""
