"""Item pipelines: validate, then dedupe."""
