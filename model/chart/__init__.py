"""The words of a chart, the chart under a rule set, its claims, and the table."""
