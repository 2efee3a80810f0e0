"""What both ways of fetching share: address checks, cookies, proxies and the pace of each site."""
