"""A rulebook compiled with sensors, which tell the search how near each rule is to applying."""
