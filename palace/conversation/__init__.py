"""One conversation's state, receipts and work, and Palace's reply in it."""
