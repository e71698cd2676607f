"""A picture, and the files that it can be written as."""
