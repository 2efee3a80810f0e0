"""The spiders that ship with the project."""

from extractor.schemas import Article, JobPosting, Product
from extractor.spiders.base import ExtractorSpider


class ProductsSpider(ExtractorSpider):
    """Products, from listings, product pages and sitemaps."""

    name = "products"
    item_class = Product


class ArticlesSpider(ExtractorSpider):
    """Articles, from their own pages, index pages and feeds."""

    name = "articles"
    item_class = Article


class JobsSpider(ExtractorSpider):
    """Job postings, from their own pages and job boards."""

    name = "jobs"
    item_class = JobPosting


class ItemsSpider(ExtractorSpider):
    """Items of the schema that `-a schema=` names."""

    name = "items"
