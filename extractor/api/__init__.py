"""Learning where a rendered page got its items, so that the rest needs no browser. Pure."""
