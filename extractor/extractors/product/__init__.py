"""A detail page's own product, from its markup, its embedded state and what it shows, weighed against each other."""
