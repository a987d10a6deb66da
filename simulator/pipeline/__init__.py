"""Checking, packing and converting art."""
