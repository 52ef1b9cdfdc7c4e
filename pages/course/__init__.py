"""What makes the lessons a course: their guides, their order, and the static site."""
