"""What pages say. `languages/` has one file for each language; the modules here name its lists and say what they mean.

They also hold the names that belong to no language: those of classes, URL parameters and JSON keys.
"""
