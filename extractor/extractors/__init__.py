"""A page in, items and the next page out, for each item type. Pure."""
