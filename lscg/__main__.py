"""`python -m lscg`, for when the `lscg` script is not on the path."""

from lscg.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
