"""Figures from the journal."""
