"""What a chat model does with a meeting: its notes, and answers to questions."""
