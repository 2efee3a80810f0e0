"""Product, Article and JobPosting."""

from __future__ import annotations

from datetime import date, datetime
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, PlainSerializer

from extractor.schemas.fields import Find


def json_number(value: Decimal) -> int | float:
    """A Decimal as JSON writes a number. Exact up to 15 digits."""
    return int(value) if value == value.to_integral_value() else float(value)


Money = Annotated[Decimal, Field(ge=0), PlainSerializer(json_number, return_type=int | float, when_used="json")]
Currency = Annotated[str, Field(pattern="^[A-Z]{3}$")]
Availability = Literal["InStock", "OutOfStock", "PreOrder"]


def _by(*candidates: str, **options: Any) -> Find:
    """A candidate such as "job.facts:stated" is a function in that module of `extractors`."""
    return Find(candidates=[f"extractor.extractors.{one}" if ":" in one else one for one in candidates], **options)


def _detail(*sources: str, on_cards: bool = False) -> Find:
    """A product's field that these functions of `extractors/details.py` fill."""
    return _by(*(f"details:{source}" for source in sources), detail_only=not on_cards, derived=True)


_URL, _SALARY = _by("teasers:item_url"), _by("job.pay:salary")
_SHOWN = ("job.facts:stated", "job.facts:by_looks")


class _Item(BaseModel):
    model_config = ConfigDict(defer_build=True)


class Product(_Item):
    """Something for sale."""

    name: str = Field(min_length=1, description="Name of the product")
    price: Money | None = Field(None, description="Price to pay now")
    regular_price: Money | None = Field(None, description="Price before the reduction, only when the item is reduced")
    currency: Currency | None = Field(None, description="Currency of the price")
    availability: Availability | None = Field(None, description="Stock status")
    rating: float | None = Field(None, ge=0, le=5, description="Average rating, out of 5")
    review_count: int | None = Field(None, ge=0, description="Number of reviews")
    url: str | None = Field(None, description="Address of the product's own page")
    sku: str | None = Field(None, description="The shop's article number")
    gtin: str | None = Field(None, description="Barcode number (EAN, UPC, ISBN)")
    brand: str | None = Field(None, description="Brand or maker")
    image: str | None = Field(None, description="Address of the main image")
    description: str | None = Field(None, description="Description of the product")
    category: Annotated[str | None, _detail("category", on_cards=True)] = Field(
        None, description="Path of its category, as Clothing > Shirts"
    )
    mpn: Annotated[str | None, _detail("mpn")] = Field(None, description="The maker's number")
    stock_count: Annotated[int | None, _detail("stock_count", on_cards=True)] = Field(
        None, ge=0, description="Units in stock, where stated"
    )
    images: Annotated[list[str] | None, _detail("images")] = Field(None, description="URLs of all its own images")
    unit_price: Annotated[Money | None, _detail("unit_price", on_cards=True)] = Field(
        None, description="Price of one unit of measure, where shown"
    )
    unit: Annotated[str | None, _detail("unit", on_cards=True)] = Field(
        None, description="The measure that the unit price is for, as 100 g"
    )
    attributes: Annotated[dict[str, str] | None, _detail("attributes")] = Field(
        None, description="The specification, by label"
    )
    variant_count: Annotated[int | None, _detail("variant_count")] = Field(
        None, ge=0, description="Number of its variants, where it has several"
    )
    group_id: Annotated[str | None, _detail()] = Field(None, description="On a variant: what its siblings share")
    options: Annotated[dict[str, str] | None, _detail()] = Field(
        None, description="On a variant: its value of each option, such as size and colour"
    )


class Article(_Item):
    """A news story or a blog post."""

    headline: Annotated[str, _by("article:headline", "teasers:card_title")] = Field(
        min_length=1, description="Title of the article"
    )
    authors: Annotated[list[str] | None, _by("article.byline:authors")] = Field(
        None, description="Names of the authors"
    )
    date_published: Annotated[datetime | date | None, _by("article.byline:published")] = Field(
        None, description="When it was first published"
    )
    body: Annotated[str | None, _by("article.body:body", detail_only=True)] = Field(
        None, description="Full text of the article"
    )
    language: Annotated[str | None, _by("article:language")] = Field(None, description="Language code")
    url: Annotated[str | None, _URL] = Field(None, description="Address of the article")


class JobPosting(_Item):
    """An open position."""

    title: Annotated[str, _by("markup", "job.facts:stated", "teasers:card_title")] = Field(
        min_length=1, description="Job title"
    )
    company: Annotated[str | None, _by("markup", *_SHOWN, "job.facts:employer", schema_org="hiringOrganization")] = (
        Field(None, description="Name of the employer")
    )
    location: Annotated[str | None, _by("job.facts:marked_location", *_SHOWN)] = Field(
        None, description="Where the work is done"
    )
    date_posted: Annotated[date | None, _by("markup", *_SHOWN)] = Field(None, description="Day the job was posted")
    employment_type: Annotated[str | None, _by("job.facts:marked_types", *_SHOWN)] = Field(
        None, description="Full time, part time, contract and so on"
    )
    salary_min: Annotated[Money | None, _SALARY] = Field(None, description="Lowest salary named")
    salary_max: Annotated[Money | None, _SALARY] = Field(None, description="Highest salary named")
    salary_currency: Annotated[Currency | None, _SALARY] = Field(None, description="Currency of the salary")
    salary_period: Annotated[Literal["hour", "day", "week", "month", "year"] | None, _SALARY] = Field(
        None, description="The time that the salary pays for"
    )
    description: Annotated[str | None, _by("job.facts:description")] = Field(
        None, description="Full text of the posting"
    )
    url: Annotated[str | None, _URL] = Field(None, description="Address of the posting")
