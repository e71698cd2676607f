"""Reading cards from spreadsheets."""
