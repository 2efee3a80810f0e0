"""A product's variants, from its markup, its scripts' data, its form and its links."""
