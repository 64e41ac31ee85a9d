"""Makes the tagger of second thoughts. README.md has the method."""
