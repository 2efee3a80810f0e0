"""Forwards a released import path."""
