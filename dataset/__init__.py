"""The product record, the store, file readers and the graph builder."""
