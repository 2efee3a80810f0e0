"""Rendering: the download handler, the pool of contexts, and what is done in a tab."""
