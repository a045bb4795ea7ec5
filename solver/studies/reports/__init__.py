"""`saddle report`: the figures of one decision in groups, as CSV or as a page."""
