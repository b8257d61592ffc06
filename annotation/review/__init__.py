"""The second pass over groups, which answers a lead's questions about them."""
