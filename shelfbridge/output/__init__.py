"""What commands write besides tables: the report, the dataset card and the experiment folder."""
