"""A project's own rule files, read where they are. The checkout has the text, and the vault has the checks."""
