"""Made-up shops, for trying the whole path without a real one."""
