- id: lscg-check
  name: lscg check
  description: Find banned words and their inflected forms. Name the list in args, with --words.
  entry: lscg check
  language: python
  types: [text]
  require_serial: true
