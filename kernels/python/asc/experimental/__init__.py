"""Languages whose interface may still change."""
