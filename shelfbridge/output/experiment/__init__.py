"""What an experiment writes: tables, figures and a record of the run."""
