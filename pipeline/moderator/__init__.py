"""Language Moderator (section 4.2): rewriting a sentence without its forbidden words."""
