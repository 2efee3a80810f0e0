"""Words in many languages, as data."""
