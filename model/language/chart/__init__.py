"""From the core to states, transitions and the Python that they run."""
