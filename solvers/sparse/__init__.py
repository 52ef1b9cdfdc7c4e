"""A matrix that is mostly zeros, at a cost that follows its stored cells."""
