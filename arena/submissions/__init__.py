"""Work that other people hand in: exports, rosters, and the choice of the file that plays."""
