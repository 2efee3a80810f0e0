"""Small real crawls that leave nothing behind: the work of `inspect`, `tune` and `demo`."""
