"""A model as tables, scripts and the settings of other programs."""
