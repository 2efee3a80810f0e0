"""Prices, stock, ratings, images, dates and numbers as pages write them."""
