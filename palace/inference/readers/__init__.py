"""Each reader takes the words that it understands out of a directive's subject, and returns the checks for them."""
