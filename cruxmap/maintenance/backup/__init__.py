"""Writing the library to one archive, and restoring it from one."""
