"""The display list, its drawn items, and the rules of where a quad lands."""
