"""How a date, a number or a heading may be spelled. Each function judges a text without context."""
