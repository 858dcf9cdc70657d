"""Speed, memory and accuracy beside peers. `make bench` runs them all."""
