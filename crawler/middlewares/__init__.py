"""Rules that hold for every request, whichever spider or browser makes it."""
