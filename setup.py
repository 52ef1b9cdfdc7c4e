"""Lists the packages. pyproject.toml cannot search a root that is itself the package."""

from setuptools import find_packages, setup

folders = find_packages(exclude=["benchmarks*", "build*", "tests*"])
setup(packages=["shrinklab", *(f"shrinklab.{folder}" for folder in folders)])
