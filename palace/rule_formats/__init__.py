"""The rule files of agents' clients: their names, and what they say."""
