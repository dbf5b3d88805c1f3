"""A plain model of who said what. It shares no logic with the product, and counts up from nothing each time."""
