"""Git, rule files and backups."""
