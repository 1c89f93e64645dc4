"""Gives each spoken or typed line one meaning. Nothing here changes anything."""
