"""Running the web process: its health check, request log and error pages."""
