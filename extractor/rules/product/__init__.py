"""Rules for products' own pages: which parts of a template the reader may leave out, and which pages they vouch for."""
