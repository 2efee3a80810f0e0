"""Small sets of settings over the defaults."""
