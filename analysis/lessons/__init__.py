"""Mathematics that several lessons share."""
