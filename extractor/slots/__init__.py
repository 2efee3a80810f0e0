"""Any schema with no model: find the places of a template that vary, then match the fields to them. Pure."""

NO_SLOT = "no clear slot"
