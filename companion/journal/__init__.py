"""The players' journals, the chronicle and its map, all made from entries alone."""
