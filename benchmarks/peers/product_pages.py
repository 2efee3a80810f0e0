"""A Scrapy spider for the shop of product pages, with selectors for every field that the benchmark checks."""

import json

import by_hand
import scrapy
import with_scrapy


def shown(response):
    """What the served and the drawn pages share."""
    stock = response.css(".summary .stock::text").get()
    was = response.css(".summary .was::text").get()
    return {
        "name": response.css("h1::text").get(),
        "price": by_hand.money(response.css(".summary .now::text").get()),
        "regular_price": by_hand.money(was),
        "currency": "USD",
        "availability": by_hand.STOCK.get(stock, "InStock"),
        "url": response.url,
        "sku": response.css(".summary .sku::text").get().removeprefix("SKU: "),
        "description": response.css(".description p::text").get(),
        "category": " > ".join(response.css(".breadcrumbs a::text").getall()[1:]),
        "images": [response.urljoin(url) for url in response.css(".gallery img::attr(src)").getall()],
        "attributes": {row.css("th::text").get(): row.css("td::text").get() for row in response.css(".specs tr")},
        "stock_count": int(stock.split()[1]) if stock.startswith("Only") else None,
    }


class ServedProducts(scrapy.spiders.SitemapSpider):
    name = "served_products"
    sitemap_urls = by_hand.seeds()
    custom_settings = with_scrapy.SETTINGS

    def parse(self, response):
        markup = json.loads(response.css('script[type="application/ld+json"]::text').get())
        rated = markup.get("aggregateRating", {})
        yield shown(response) | {
            "brand": markup["brand"],
            "rating": rated.get("ratingValue"),
            "review_count": rated.get("reviewCount"),
            "variant_count": len(response.css("#size option")) or None,
        }
