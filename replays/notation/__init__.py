"""Games as people write them down: reading them, refereeing them and writing them."""
