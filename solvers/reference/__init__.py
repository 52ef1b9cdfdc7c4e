"""The plain algorithms that the lessons show."""
