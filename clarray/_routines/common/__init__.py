"""Handling of arguments that the chapters share."""
