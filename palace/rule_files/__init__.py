"""Other tools' rule files: import them as notes, and export the standards to them."""
