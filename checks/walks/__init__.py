"""Playing games as a search does, and keeping count of what they show."""
