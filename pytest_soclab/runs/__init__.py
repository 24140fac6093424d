"""A run as a whole: its journal, its folder, and the report that follows from them."""
