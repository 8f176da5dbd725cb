"""Find notes by keyword and by meaning."""
