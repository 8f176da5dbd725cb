"""The entrance for agent clients' hooks."""
