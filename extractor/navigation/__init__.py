"""Where a site lists its pages: sitemaps and feeds. Pure."""
