"""Looking back at runs: what changed, what looks wrong, and the report."""
