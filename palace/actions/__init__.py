"""What an agent is about to do, in terms that are the same for every client and entrance."""
