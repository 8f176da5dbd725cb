"""The notes in which the user sees and approves things in Obsidian: `Palace/Status.md` and `Palace/Review.md`."""
