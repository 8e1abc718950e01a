"""What two shops' ranges have in common, and what each lacks."""
