"""Connect Palace to clients, and disconnect it."""
