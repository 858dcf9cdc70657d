"""Words and rules between an application and its chat server: `Guard`, and `lscg guard`."""
