"""Read-only records beside a world, the languages that query them, and the search by words."""
