"""The one exception this package raises."""


class DataError(ValueError):
    """Data that cannot be used. The message is one line of plain text that names the cause."""
