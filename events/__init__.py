"""The log: its header, its events, and how it is read and written."""
