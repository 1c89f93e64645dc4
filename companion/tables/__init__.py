"""Random tables: one model, one reader for each format, and a library that finds and draws."""
