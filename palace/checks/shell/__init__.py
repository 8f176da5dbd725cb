"""What a shell line would run, and what that would touch."""
