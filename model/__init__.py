"""The chart vocabulary, the two runners, rules and cards, and one folder for each game."""
