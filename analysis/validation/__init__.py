"""How rows are divided, and how models score on rows that they did not see."""
