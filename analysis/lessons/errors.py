from shrinklab.datasets import DataError


class Unsuited(DataError):
    """Nothing is wrong with the data, but this lesson has nothing to show of them."""
