def is_midway(old): return False
def position_of(chart, seats, old): return old
