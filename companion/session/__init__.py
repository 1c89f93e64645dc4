"""Play: the loop, the commands, dictation and undo."""
