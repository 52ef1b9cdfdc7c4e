"""The page at /choosing-lambda."""
