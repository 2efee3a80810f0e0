"""Reading HTML by rules, and checking each page against the examples."""
