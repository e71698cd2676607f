"""`find`: the moments in played games at which a query holds."""
