"""One module for each command. They import their work late, to keep start-up short."""
