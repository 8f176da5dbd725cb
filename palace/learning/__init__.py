"""From corrections to proposals and notes."""
