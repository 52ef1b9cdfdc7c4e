"""Drawing that several lessons share."""
