"""Ask the user's own agent, headless and with no tools."""
