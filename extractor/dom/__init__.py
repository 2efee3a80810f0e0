"""A parsed page: its tree, its visible text and its links. Pure."""
