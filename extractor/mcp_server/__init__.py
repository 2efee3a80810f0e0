"""`scrapy mcp`: extraction, inspection and history as tools of the Model Context Protocol."""
