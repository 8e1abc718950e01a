"""The page that describes a built dataset to whoever downloads it."""
