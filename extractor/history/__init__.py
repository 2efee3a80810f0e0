"""Items over time: which item is which, what changed, and the database that keeps both."""
