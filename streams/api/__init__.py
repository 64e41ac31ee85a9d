"""The Hex local API, and the parts that the other doors share with it."""
