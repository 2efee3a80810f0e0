"""A small made-up shop on loopback, to try the project on."""
