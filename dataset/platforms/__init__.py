"""What shop platforms' own JSON means. Pure functions, shared by file readers and spiders."""
