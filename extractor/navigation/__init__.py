"""Where a site keeps its items: menus and category links, sitemaps and feeds, and platforms' catalogues. Pure."""
