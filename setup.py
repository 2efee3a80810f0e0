# For scrapyd-deploy, which builds an egg by running this file. pyproject.toml describes the package.
from setuptools import setup

setup()
