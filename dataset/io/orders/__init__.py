"""Order files, as shops' systems export them, and the tables that go with them."""
