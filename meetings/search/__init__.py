"""The full-text index, and how a query is read, matched and ranked."""
