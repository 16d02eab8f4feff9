"""Background work. The job table is the record, whoever runs the jobs."""
