"""From notes to a rulebook, and every change to a standard."""
