"""What lets meetings outlast a crash or a lost database."""
