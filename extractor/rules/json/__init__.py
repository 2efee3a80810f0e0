"""Rules over a site's own data: an API's answers, or the state embedded in a page."""
