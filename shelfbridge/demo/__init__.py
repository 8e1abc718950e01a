"""A made-up shop, served on loopback, for trying the whole path without a real one."""
