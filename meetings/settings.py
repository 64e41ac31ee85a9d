"""This app has no settings yet."""
