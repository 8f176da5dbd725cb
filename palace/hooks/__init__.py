"""Answer agent clients' hooks: in a process of its own, or inside the server."""
