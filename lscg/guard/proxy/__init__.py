"""The guard as an HTTP server. Only this folder needs the extra `[guard]`."""
