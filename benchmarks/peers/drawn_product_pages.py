"""The spider for product pages that a script draws: it renders each, as the one for drawn lists does."""

import product_pages
import scrapy
import with_scrapy_playwright


class DrawnProducts(scrapy.Spider):
    name = "drawn_products"
    start_urls = with_scrapy_playwright.Drawn.start_urls
    custom_settings = with_scrapy_playwright.Drawn.custom_settings

    def parse(self, response):
        for url in response.xpath("//*[local-name() = 'loc']/text()").getall():
            yield scrapy.Request(url, self.parse_product, meta=with_scrapy_playwright.rendered(".summary"))

    def parse_product(self, response):
        yield product_pages.shown(response)
