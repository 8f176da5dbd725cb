"""Quality gates, the runs that meet them, and the registered task."""
