"""The practice table. The rules and the money stay in Python; the page only draws."""
