"""Read checks from rules written as prose."""
