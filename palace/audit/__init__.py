"""Hold a project's past conversations to its rules. Nothing is run, and nothing is changed."""
