"""Divide: metrics of predicted labels."""
