"""What a page says to machines: schema.org markup, meta tags and the state that its scripts start from."""

from extractor.structured.entity import Entity, as_list, plain_text, text_value
from extractor.structured.graph import entities, of_type
from extractor.structured.meta import meta_tags
from extractor.structured.state import embedded_state

__all__ = ["Entity", "as_list", "embedded_state", "entities", "meta_tags", "of_type", "plain_text", "text_value"]
