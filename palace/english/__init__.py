"""Plain English: one tokeniser, one stemmer, and one list of rival tools."""
