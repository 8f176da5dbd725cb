"""Change a YAML file's data, keeping its comments and layout."""
