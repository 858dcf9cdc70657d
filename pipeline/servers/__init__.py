"""Starting servers, and making sure that they stop."""
