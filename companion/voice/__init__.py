"""Hearing and speaking. Nothing here knows any game."""
