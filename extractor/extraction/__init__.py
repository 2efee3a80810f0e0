"""From a response to items and further Requests. The extraction middleware calls `outputs.py`."""
