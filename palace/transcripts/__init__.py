"""Read a project's past conversations from the files that the clients keep. Only the user's own commands do."""
